export function totalMinutes(steps) {
  return steps.filter((step) => !step.meanwhile).reduce((sum, step) => sum + step.minutes, 0);
}

export function formatDuration(minutes) {
  const [hours, rest] = [Math.floor(minutes / 60), minutes % 60];
  return [hours && `${hours} h`, rest && `${rest} min`].filter(Boolean).join(' ') || 'no time';
}
