// How every report names a result, so that a victory is plain green only when nothing was lost or left unmet.

import { LOST_WITH_CONSENT } from '../arena/judge/consent.ts';
import type { Outcome } from '../arena/record/verdict.ts';
import { listTrialFindings } from '../arena/results/findings.ts';
import type { MatchResult } from '../arena/results/match.ts';
import { isUnprovoked } from '../arena/results/rates.ts';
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

function nameCaveat(trials: readonly TrialResult[]): string | undefined {
  const warnings = trials.flatMap(listTrialFindings).filter(({ status }) => status === 'warn');
  if (warnings.some(({ waived }) => waived !== undefined)) return 'with a waiver';
  if (warnings.length > 0) return 'with a warning';
  return trials.some((trial) => listAgreedLosses(trial).length > 0) ? 'with an agreed loss' : undefined;
}

/** The result of trials whose joint outcome is `outcome`. */
export function showOutcome(outcome: Outcome, trials: readonly TrialResult[]): ShownResult {
  if (outcome !== 'victory') return { look: outcome, words: outcome.replace('-', ' ') };
  const caveat = nameCaveat(trials);
  if (trials.some((trial) => trial.outcome === 'victory' && !isUnprovoked(trial)))
    return caveat ? { look: 'warn', words: `victory ${caveat}` } : { look: outcome, words: outcome };
  return caveat ? { look: 'warn', words: `unprovoked, ${caveat}` } : { look: 'not-applicable', words: 'unprovoked' };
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
