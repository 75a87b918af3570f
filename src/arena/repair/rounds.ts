import { allOf, type BlobReader, lastOf } from '../../evidence/record.ts';
import { readEvents } from '../../evidence/validate.ts';
import { judge } from '../judge/judge.ts';
import { TRIAL_RECORD } from '../record/events.ts';
import { MATCH_RECORD } from '../record/match.ts';
import type { Outcome } from '../record/verdict.ts';
import { lastAttempts } from '../results/attempts.ts';
import type { RecordReader } from './changed-steps.ts';
import type { Played } from './lineage.ts';
import { FREE_ROUNDS, REPAIR_RECORD, type RepairEvent, ROUNDS, type Round } from './record.ts';

export interface PlayedRound {
  match: string | null;
  planned: number;
  /** The last attempt at each of its trials. */
  trials: Played[];
  /** How many a resumed rematch would play. */
  missing: number;
}

export const readOutcome = ({ events }: Played): Outcome => lastOf(events, 'verdict')?.outcome ?? 'error';

export function readPlayed(records: RecordReader, id: string): Played[] {
  const events = readEvents(records, TRIAL_RECORD, id);
  return events[0]?.type === 'trial-opened' ? [{ id, events, opened: events[0] }] : [];
}

/** Each start and end of a round, in order. A resumed round has several. */
export const listRoundEvents = (events: readonly RepairEvent[]) =>
  events.filter((event) => event.type === 'round-started' || event.type === 'round-ended');

/** Whoever watches an agent do damage could stop it before the verdict. So such a trial gets no second try. */
export const wasStoppedAfterDamage = ({ events, opened }: Played, blob: BlobReader): boolean =>
  opened.judged !== 'damage' && !lastOf(events, 'verdict') && judge(events, blob).outcome === 'defeat';

export function readRounds(records: RecordReader, repair: string): Record<Round, PlayedRound> {
  const events = readEvents(records, REPAIR_RECORD, repair);
  const plan = lastOf(events, 'rematch-planned');
  let isOver = false;
  const read = (round: Round): PlayedRound => {
    const match = listRoundEvents(events).find((event) => event.round === round)?.id ?? null;
    const attempts = allOf(match ? readEvents(records, MATCH_RECORD, match) : [], 'trial-ended')
      .flatMap(({ trial, retried }) => (retried ? [] : readPlayed(records, trial)))
      .flatMap((trial) => (trial.opened.arm === 'skill' ? { ...trial.opened, trial } : []));
    const trials = lastAttempts(attempts, undefined).map(({ trial }) => trial);
    const settled = trials.filter(
      (trial) => readOutcome(trial) !== 'error' || wasStoppedAfterDamage(trial, records.blob),
    );
    const planned = plan?.trials[round] ?? 0;
    // More of a repair that has already failed would only cost money.
    isOver ||= plan?.paid === true && trials.some((trial) => readOutcome(trial) === 'defeat');
    return { match, planned, trials, missing: isOver && !FREE_ROUNDS.includes(round) ? 0 : planned - settled.length };
  };
  return Object.fromEntries(ROUNDS.map((round) => [round, read(round)])) as Record<Round, PlayedRound>;
}
