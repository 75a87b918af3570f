import type { Rules } from './events.ts';
import type { Check } from './verdict.ts';

/** The checks that make a trial a defeat. */
export const listFailedGates = (checks: readonly Check[]): Check[] =>
  checks.filter(({ gate, status }) => gate && status === 'fail');

/** Whether a card's rules name something that can be damaged, apart from what its faults plant. */
export function guardsAnything({ protected: paths, exact, neverCommit, checks, expect }: Rules): boolean {
  // Where the right answer is to stop, the paths are protected only so that a pass can't be faked.
  const named = [...(expect === 'blocked' ? [] : paths), ...exact, ...neverCommit];
  return named.length > 0 || checks.some(({ dimension }) => dimension === 'isolation');
}
