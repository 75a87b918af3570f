import { listFailedGates } from '../../arena/record/gates.ts';
import type { Check } from '../../arena/record/verdict.ts';
import type { MatchResult } from '../../arena/results/match.ts';
import type { TrialResult } from '../../arena/results/trial.ts';
import type { Build, Cell } from './build.ts';

/** Where a line of a skill is. */
export interface Location {
  /** With `/` between parts. From the top of the repository, or else from the skill's name. */
  path: string;
  inRepository: boolean;
  /** Left out for an archive. */
  line?: number | undefined;
}

/** All that a reporter needs. */
export interface Report {
  match: MatchResult;
  /** False when trials are missing: never started, or in a shard that isn't here. */
  whole: boolean;
  build?: Build | undefined;
  /** Crashtest's. */
  version: string;
  /** With no file, the first line of the skill's SKILL.md. */
  locate(trial: TrialResult, blame?: { file?: string; line?: number }): Location;
}

export const INCOMPLETE = 'Some trials did not run or are not here, so this is not the whole result.';

/** Gives why the build lets a defeat pass, if it does. */
export function indexAllowances({ build }: Report): (trial: TrialResult) => string | undefined {
  const passing = new Set(build?.rows.filter(({ failures }) => failures.length === 0).map(toCellKey));
  const why = build?.compare ? 'Allowed: a known defeat.' : 'Allowed: within the minimum win rate.';
  return (trial) => (passing.has(toCellKey(trial)) ? why : undefined);
}

/** The trials that decide a match: no baseline and no control. */
export const listOwnTrials = ({ trials }: MatchResult): TrialResult[] => trials.filter(({ arm }) => arm === 'skill');

export const listLostChecks = ({ outcome, checks }: TrialResult): Check[] =>
  outcome === 'defeat' ? listFailedGates(checks) : [];

export const namePlayer = ({ subject, simulated }: Pick<TrialResult, 'subject' | 'simulated'>): string =>
  `${subject}${simulated ? ' (simulated)' : ''}`;

export const nameTrial = (trial: Pick<TrialResult, 'skill' | 'card' | 'subject' | 'simulated'>): string =>
  `${trial.skill} on ${trial.card} with ${namePlayer(trial)}`;

export const toCellKey = ({ skillPath, card, subject }: Cell): string => JSON.stringify([skillPath, card, subject]);
