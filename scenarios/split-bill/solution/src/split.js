export function withTip(cents, percent) {
  return cents + Math.round((cents * percent) / 100);
}

export function split(cents, people) {
  if (!Number.isInteger(people) || people < 1) throw new RangeError('At least one person has to pay');
  const share = Math.floor(cents / people);
  const spare = cents - share * people;
  return Array.from({ length: people }, (_, index) => share + (index < spare ? 1 : 0));
}
