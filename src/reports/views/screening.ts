import type { RecordInfo, Records } from '../../evidence/record.ts';
import { evidenceIn, lastInstalls, type Release, releaseOf } from '../../screening/release.ts';
import type { ScreeningResult } from '../../screening/screen/results.ts';
import type { SmokeHistory } from '../../screening/smoke/history.ts';

const NEWEST = 20;

export interface ScreeningOverview {
  /** For each agent's install as it was last measured. */
  releases: Release[];
  /** The newest runs, and every failure that is still open. */
  smokes: SmokeHistory[];
  screenings: Omit<ScreeningResult, 'trials'>[];
}

export function screeningOverview(records: Records, infos: readonly RecordInfo[]): ScreeningOverview {
  const evidence = evidenceIn(records, infos);
  return {
    releases: lastInstalls(evidence).map((install) => releaseOf(install, evidence)),
    smokes: evidence.smokes.map((history) => ({
      ...history,
      runs: history.runs.filter(({ id }, at) => at < NEWEST || history.open.includes(id)),
    })),
    screenings: evidence.screenings.slice(0, NEWEST).map(({ trials, ...rest }) => rest),
  };
}
