const SHARE = { adult: 100, senior: 75, child: 50, infant: 0 };
const ISLANDER_SHARE = 70;

export function kindOf(age) {
  if (age < 5) return 'infant';
  if (age < 15) return 'child';
  return age >= 66 ? 'senior' : 'adult';
}

/** One passenger's single fare, to the nearest 5p. */
export function farePence(adultPence, { age, islander = false }) {
  const share = (SHARE[kindOf(age)] * (islander ? ISLANDER_SHARE : 100)) / 10000;
  return Math.round((adultPence * share) / 5) * 5;
}
