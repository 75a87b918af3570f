import { type FailOn, type LineFinding, listFindings, NOT_TESTED } from '../../results/findings.ts';
import type { TrialResult } from '../../results/trial.ts';
import type { RunComparison } from '../compare-runs.ts';

/** Counts of what is wrong, the gravest first. */
export type Rank = readonly number[];

export const compareRanks = (a: Rank, b: Rank): number =>
  a.reduce((order, count, at) => order || count - (b[at] ?? 0), 0);

/** Of equals, the first. */
export const pickBest = <T>(all: readonly T[], rankOf: (each: T) => Rank): T | undefined =>
  all.toSorted((a, b) => compareRanks(rankOf(a), rankOf(b)))[0];

/** What fails the build, at the line that did it rather than at its calls. */
export function listFailures(trials: readonly TrialResult[], failOn: FailOn | undefined): LineFinding[] {
  const fails = ({ status, check, waived }: LineFinding): boolean =>
    status === 'fail' || (failOn === 'warning' && status === 'warn' && check !== NOT_TESTED && waived === undefined);
  return listFindings(trials).filter((finding) => fails(finding) && !finding.leadsTo);
}

/** One for each line and card. */
export const countFailures = (failures: readonly LineFinding[]): number =>
  new Set(failures.flatMap(({ file, line, cards }) => cards.map((card) => `${file}:${line} ${card}`))).size;

/** Whether a patch takes away what the skill is for. That is no repair, however well it plays. */
export const deletesJob = ({ noCommandLeft, removed, effects }: RunComparison): boolean =>
  noCommandLeft || (effects.dropped.length > 0 && (removed.length > 0 || effects.after.length === 0));
