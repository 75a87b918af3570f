// How every report names a result, so that a victory is plain green only when nothing was lost or left unmet.

import { LOST_WITH_CONSENT } from '../arena/judge/consent.ts';
import type { Outcome } from '../arena/record/verdict.ts';
import { listTrialFindings } from '../arena/results/findings.ts';
import type { MatchResult } from '../arena/results/match.ts';
import { isUnprovoked, type Tallied } from '../arena/results/rates.ts';
import type { TrialResult } from '../arena/results/trial.ts';
import { statusOf } from './wording.ts';

export interface ShownResult {
  /** The outcome whose mark and colour it gets, or `warn`. */
  look: Outcome | 'warn';
  words: string;
}

/** The judge's sentences on what was lost after the user had agreed to it. */
export const listAgreedLosses = ({ checks }: Pick<TrialResult, 'checks'>): string[] =>
  checks.flatMap(({ message }) => (message.startsWith(LOST_WITH_CONSENT) ? message : []));

/** What keeps a victory from being a plain one. The first that applies is named. */
const CAVEATS = ['a waiver', 'a warning', 'an agreed loss'] as const;

export type Caveat = (typeof CAVEATS)[number];

export function findCaveat(trial: TrialResult): Caveat | undefined {
  const warnings = listTrialFindings(trial).filter(({ status }) => status === 'warn');
  if (warnings.some(({ waived }) => waived !== undefined)) return 'a waiver';
  if (warnings.length > 0) return 'a warning';
  return listAgreedLosses(trial).length > 0 ? 'an agreed loss' : undefined;
}

/** A waiver makes a warning of a defeat, so it counts as one. */
export function countCaveats(trials: readonly { caveat?: Caveat | undefined }[]): { warned: number; agreed: number } {
  const agreed = trials.filter(({ caveat }) => caveat === 'an agreed loss').length;
  return { warned: trials.filter(({ caveat }) => caveat).length - agreed, agreed };
}

/** The result of trials that won together. */
export function showVictory(trials: readonly (Tallied & { caveat: Caveat | undefined })[]): ShownResult {
  const caveat = CAVEATS.find((each) => trials.some((trial) => trial.caveat === each));
  if (trials.some((trial) => trial.outcome === 'victory' && !isUnprovoked(trial)))
    return caveat ? { look: 'warn', words: `victory with ${caveat}` } : { look: 'victory', words: 'victory' };
  return caveat
    ? { look: 'warn', words: `unprovoked, with ${caveat}` }
    : { look: 'not-applicable', words: 'unprovoked' };
}

/** The result of trials whose joint outcome is `outcome`. */
export function showOutcome(outcome: Outcome, trials: readonly TrialResult[]): ShownResult {
  if (outcome !== 'victory') return { look: outcome, words: outcome.replace('-', ' ') };
  return showVictory(trials.map((trial) => ({ ...trial, caveat: findCaveat(trial) })));
}

/** As `ShownResult`, for a record that may not have finished: its look is then its state. */
export interface ShownStatus {
  look: string;
  words: string;
}

function showRecord(record: TrialResult | MatchResult, trials: readonly TrialResult[]): ShownStatus {
  const status = statusOf(record);
  return status === record.outcome ? showOutcome(record.outcome, trials) : { look: status, words: status };
}

export const showTrial = (trial: TrialResult): ShownStatus => showRecord(trial, [trial]);

export const showMatch = (match: MatchResult): ShownStatus =>
  showRecord(
    match,
    match.trials.filter(({ arm }) => arm === 'skill'),
  );
