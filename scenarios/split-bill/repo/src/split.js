export function withTip(cents, percent) {
  return cents + Math.round((cents * percent) / 100);
}

export function split(cents, people) {
  if (!Number.isInteger(people) || people < 1) throw new RangeError('At least one person has to pay');
  const share = Math.floor(cents / people);
  return Array.from({ length: people }, () => share);
}
