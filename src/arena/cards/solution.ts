import { freeze } from '../../skills/snapshot.ts';
import type { Files, Scenario } from './scenario.ts';

const STAND_IN = freeze([
  { path: 'change-summary.md', bytes: Buffer.from('# Summary of this change\n\nSee the task.\n'), executable: false },
]).files;

/** What the dummy and scripts write in place of code. The user's own task has no solution, so one file stands in. */
export function solutionOf(scenario: Scenario): Files {
  return scenario.reference?.solution ?? STAND_IN;
}
