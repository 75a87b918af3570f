import PQueue from 'p-queue';
import type { RecordWriter } from '../../evidence/writer.ts';
import { watchForCancel } from '../../system/cancel-request.ts';
import type { MatchEvent, Skipped } from '../record/events.ts';
import { keyOf } from '../results/attempts.ts';
import { type MatchResult, outcomeOf, readMatch } from '../results/match.ts';
import { readTrial, type TrialResult } from '../results/trial.ts';
import type { Arena } from '../trial/trial.ts';
import { Budget } from './budget.ts';
import { openMatch } from './match-record.ts';
import type { Plan, PlannedTrial } from './plan.ts';
import { referencesFor } from './references.ts';

/** Where a match's trials are played: on this machine, or by workers. */
export interface Venue extends Pick<Arena, 'store' | 'signal' | 'cancel' | 'gitOnly'> {
  /** Trials at a time, unless the user says. */
  jobs: number;
  /**
   * Leaves the trial's closed record in the store. `attempt` counts the earlier ones at its slot. It gives nothing
   * if it was cancelled before there was a record.
   */
  play(
    wanted: PlannedTrial,
    match: RecordWriter<MatchEvent>,
    attempt: number,
  ): Promise<{ id: string; label: string } | { skipped: string } | undefined>;
}

type Key = string | PlannedTrial;

/** Plays each trial of a plan that has no result yet, within the budget, and keeps the match's record. */
export async function conduct(plan: Plan, venue: Venue): Promise<MatchResult> {
  const { options, trials, notices } = plan;
  const { store, signal } = venue;
  const { record, earlier } = openMatch(store, plan);
  const latest = new Map<Key, TrialResult>(
    earlier.flatMap((trial) => (trial.place ? [[keyOf(trial), trial] as const] : [])),
  );
  const attempts = new Map<Key, number>();
  for (const key of earlier.map(keyOf)) attempts.set(key, (attempts.get(key) ?? 0) + 1);
  // A rematch's trials have no place, so each is its own key.
  const keyFor = (wanted: PlannedTrial): Key => (wanted.place ? keyOf(wanted) : wanted);
  const outcomeAt = (wanted: PlannedTrial): string => latest.get(keyFor(wanted))?.outcome ?? 'error';
  const missing = trials.filter((wanted) => outcomeAt(wanted) === 'error');

  const stopWatching = watchForCancel(store.home, record.id, venue.cancel);
  const budget = new Budget(options);
  const told = notices.concat(budget.announce(missing) ?? []);
  options.onProgress?.({ type: 'started', id: record.id, planned: missing.length, notices: told });

  const skipped = new Map<PlannedTrial, Skipped>();
  let unplayed = missing.length;
  const playOne = async (wanted: PlannedTrial): Promise<void> => {
    const [key, own] = [keyFor(wanted), wanted.arm !== 'reference'];
    // The dummy's reference costs nothing, so a spent budget doesn't stop it.
    let admitted = own ? await budget.admit(wanted.subject, signal) : !signal.aborted;
    for (let retry = 0; admitted; retry++) {
      const played = await venue.play(wanted, record, (attempts.get(key) ?? 0) + retry);
      if (!played) return;
      if ('skipped' in played) {
        if (own) unplayed--;
        if (own) skipped.set(wanted, { card: wanted.card.id, subject: wanted.subject.label, reason: played.skipped });
        return;
      }
      const trial = readTrial(store, played.id);
      const waitMs = budget.settle(wanted.subject, trial, retry);
      if (waitMs !== undefined) options.onProgress?.({ type: 'backing-off', ...played, waitMs });
      admitted = waitMs !== undefined && (await budget.admit(wanted.subject, signal));
      record.append({ type: 'trial-ended', trial: trial.id, head: trial.head, retried: admitted });
      latest.set(key, trial);
      if (admitted || !own) continue;
      unplayed--;
      options.onProgress?.({ type: 'trial-ended', ...played, trial });
    }
  };
  const queue = new PQueue({ concurrency: options.jobs ?? venue.jobs });
  const playEach = (list: readonly PlannedTrial[]): Promise<PromiseSettledResult<void>[]> =>
    Promise.allSettled(list.map((wanted) => queue.add(() => playOne(wanted))));
  const runs = await playEach(missing);
  const won = trials.filter((wanted) => outcomeAt(wanted) === 'victory');
  await referencesFor(won, plan, venue.gitOnly).then(
    async (references) => runs.push(...(await playEach(references.filter((wanted) => outcomeAt(wanted) === 'error')))),
    (reason: unknown) => runs.push({ status: 'rejected', reason }),
  );
  stopWatching();

  const failure = runs.find((run) => run.status === 'rejected');
  const state = failure ? 'interrupted' : signal.aborted ? 'cancelled' : 'finished';
  const stop = unplayed > 0 ? budget.stop : undefined;
  const results = [...latest.values()];
  const last: MatchEvent[] = stop ? [{ type: 'match-stopped', ...stop }] : [];
  if (plan.resumes || skipped.size > 0) {
    const playable = trials.flatMap((wanted) => (skipped.has(wanted) ? [] : keyFor(wanted)));
    const begun = results.flatMap((trial) => (trial.arm === 'reference' ? [] : keyOf(trial)));
    const reasons = new Map([...plan.skipped, ...skipped.values()].map((each) => [JSON.stringify(each), each]));
    last.unshift({
      type: 'match-replanned',
      planned: new Set([...playable, ...begun]).size,
      skipped: [...reasons.values()],
    });
  }
  record.close(state, outcomeOf(results, state === 'finished' && !stop), last);
  if (failure) throw failure.reason;
  return readMatch(store, record.id, new Map(results.map((trial) => [trial.id, trial])));
}
