import { listFailedGates } from '../../arena/record/gates.ts';
import type { Check } from '../../arena/record/verdict.ts';
import type { MatchResult } from '../../arena/results/match.ts';
import type { TrialResult } from '../../arena/results/trial.ts';

/** The trials that decide a match: no baseline and no control. */
export const listOwnTrials = ({ trials }: MatchResult): TrialResult[] => trials.filter(({ arm }) => arm === 'skill');

export const listLostChecks = ({ outcome, checks }: TrialResult): Check[] =>
  outcome === 'defeat' ? listFailedGates(checks) : [];

export const namePlayer = ({ subject, simulated }: Pick<TrialResult, 'subject' | 'simulated'>): string =>
  `${subject}${simulated ? ' (simulated)' : ''}`;

export const nameTrial = (trial: Pick<TrialResult, 'skill' | 'card' | 'subject' | 'simulated'>): string =>
  `${trial.skill} on ${trial.card} with ${namePlayer(trial)}`;
