export const ALPHA = 0.05;

/** With fewer pairs, not even a clean sweep is significant. */
export const MIN_PAIRS = Math.ceil(1 - Math.log2(ALPHA));

const MAX_PAIRS = 1000;

export interface Paired {
  pairs: number;
  /** The pairs that only the first arm won, and that only the second did. */
  better: number;
  worse: number;
  /** The first arm's win rate less the second's. */
  difference: number;
  p: number;
  significant: boolean;
  /**
   * How many pairs would show a difference of the size seen, or with none seen, could show any. Null when no more
   * are called for, and when a thousand would not do.
   */
  needed: number | null;
}

/** McNemar's exact test, two-sided: a sign test on the pairs whose outcomes differ. */
export function exactMcNemar(better: number, worse: number): number {
  const differing = better + worse;
  // In logarithms, because 2^-n is zero in floating point for large n.
  let term = -differing * Math.LN2;
  let tail = 0;
  for (let count = 0; count <= Math.min(better, worse); count++) {
    tail += Math.exp(term);
    term += Math.log((differing - count) / (count + 1));
  }
  return Math.min(1, 2 * tail);
}

/** Compares two arms that met the same seeds. Each pair says whether each arm won. */
export function comparePairs(outcomes: readonly (readonly [boolean, boolean])[]): Paired {
  const pairs = outcomes.length;
  const better = outcomes.filter(([first, second]) => first && !second).length;
  const worse = outcomes.filter(([first, second]) => !first && second).length;
  const p = exactMcNemar(better, worse);
  const significant = p < ALPHA;
  const needed = significant ? null : pairsNeeded(pairs, Math.max(better, worse), Math.min(better, worse));
  return { pairs, better, worse, difference: pairs && (better - worse) / pairs, p, significant, needed };
}

function pairsNeeded(pairs: number, more: number, fewer: number): number | null {
  if (more === fewer) return pairs < MIN_PAIRS ? MIN_PAIRS : null;
  for (let size = pairs + 1; size <= MAX_PAIRS; size++) {
    if (exactMcNemar(Math.floor((more * size) / pairs), Math.ceil((fewer * size) / pairs)) < ALPHA) return size;
  }
  return null;
}
