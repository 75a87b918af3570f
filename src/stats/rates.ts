/** The normal quantile for a two-sided 95% interval. */
const Z = 1.959963984540054;

/** The 95% Wilson score interval of a proportion. With no trials, it is everything. */
export function wilson(wins: number, trials: number): { low: number; high: number } {
  if (trials === 0) return { low: 0, high: 1 };
  const centre = (wins + Z ** 2 / 2) / (trials + Z ** 2);
  const half = (Z * Math.sqrt((wins * (trials - wins)) / trials + Z ** 2 / 4)) / (trials + Z ** 2);
  return { low: wins === 0 ? 0 : centre - half, high: wins === trials ? 1 : centre + half };
}

/** pass^k: the unbiased estimate of the chance that k trials all win, C(wins, k) / C(trials, k). Needs k <= trials. */
export function passHatK(wins: number, trials: number, k: number): number {
  let chance = 1;
  for (let drawn = 0; drawn < k; drawn++) chance *= Math.max(wins - drawn, 0) / (trials - drawn);
  return chance;
}

export const percent = (share: number): string => `${Math.round(100 * share)}%`;

export interface Proportion {
  /** Null with no trials. */
  rate: number | null;
  /** The 95% Wilson interval. */
  interval: { low: number; high: number };
}
