import { type MatchResult, readMatch } from '../../../arena/results/match.ts';
import { readOpening } from '../../../arena/results/shards.ts';
import { type Rejudged, rejudgeMatch } from '../../../arena/results/todays-rules.ts';
import type { TrialResult } from '../../../arena/results/trial.ts';
import type { Records } from '../../../evidence/record.ts';
import { grouped } from '../../../stats/grouped.ts';

/** Trials that have ended and were read already, by id. */
export type ReadTrials = ReadonlyMap<string, TrialResult>;

/** One snapshot, with its skill-arm trials. */
export interface Instruction {
  index: number;
  trials: [TrialResult, ...TrialResult[]];
}

export interface PlayedMatch {
  match: MatchResult & { rejudged?: Rejudged | undefined };
  instructions: Instruction[];
  /** The paths of those that were planned, and have no trial here. */
  absent: string[];
}

/** It goes by today's rules, since older ones could miss damage and a mark would then call the line safe. */
export function readInstructions(records: Records, prefix: string, read?: ReadTrials): PlayedMatch {
  const { id } = records.find(prefix);
  const match = rejudgeMatch(records, readMatch(records, id, read), readMatch);
  const own = match.trials.filter(({ arm, skill }) => arm === 'skill' && skill !== null);
  const groups = grouped(own, ({ skillPath, skillHash }) => `${skillHash} ${skillPath}`);
  // A place in the plan stays the same while trials arrive, and in a bundle of only some.
  const places = groups.flatMap(([{ place }]) => place?.skill ?? []);
  const isPlaced = new Set(places).size === groups.length;
  const paths = new Set(own.map(({ skillPath }) => skillPath));
  return {
    match,
    instructions: groups.map((trials, at) => ({ index: isPlaced ? (places[at] ?? at) : at, trials })),
    absent: readOpening(records, id)?.whole?.skills.filter((path) => !paths.has(path)) ?? [],
  };
}

export const isDummy = ({ agent }: TrialResult): boolean => agent === 'dummy';

/** Whether it was played to its end, and the judge looked at all of it. */
export const isJudged = ({ state, outcome, error }: TrialResult): boolean =>
  state === 'finished' && outcome !== 'error' && !error;
