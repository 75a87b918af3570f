import PQueue from 'p-queue';
import type { RecordWriter } from '../../evidence/writer.ts';
import { watchForCancel } from '../../system/cancel-request.ts';
import { quoteAll } from '../../system/shell.ts';
import { dummyPlayer } from '../players/dummy/player.ts';
import type { MatchEvent, Skipped } from '../record/match.ts';
import { toKey } from '../results/attempts.ts';
import { type MatchResult, readMatch } from '../results/match.ts';
import { decideOutcome } from '../results/outcome.ts';
import { readTrial, type TrialResult } from '../results/trial.ts';
import { labelTrial, type TrialSpec } from '../trial/spec.ts';
import { Budget } from './budget.ts';
import { openMatch } from './match-record.ts';
import type { Plan } from './plan.ts';
import type { MatchServices } from './services.ts';

/** Where a match's trials are played: on this computer, or by workers. */
export interface Executor extends Pick<MatchServices, 'store' | 'signal' | 'cancel'> {
  lacksSandbox: boolean;
  /** Trials at a time, unless the user says. */
  jobs: number;
  /**
   * Leaves the trial's closed record in the store. `attempt` counts the earlier ones at its slot. It gives nothing
   * if it was cancelled before there was a record.
   */
  play(
    wanted: TrialSpec,
    match: RecordWriter<MatchEvent>,
    attempt: number,
  ): Promise<{ id: string } | { skipped: string } | undefined>;
}

type Key = string | TrialSpec;

/** Plays each trial of a plan that has no result yet, within the budget, and keeps the match's record. */
export async function scheduleTrials(plan: Plan, executor: Executor): Promise<MatchResult> {
  const { settings, trials, notices } = plan;
  const { store, signal } = executor;
  const { record, earlier } = openMatch(store, plan);
  const latest = new Map<Key, TrialResult>(
    earlier.flatMap((trial) => (trial.place ? [[toKey(trial), trial] as const] : [])),
  );
  const attempts = new Map<Key, number>();
  for (const key of earlier.map(toKey)) attempts.set(key, (attempts.get(key) ?? 0) + 1);
  // A rematch's trials have no place, so each is its own key.
  const keyFor = (wanted: TrialSpec): Key => (wanted.place ? toKey(wanted) : wanted);
  const outcomeAt = (wanted: TrialSpec): string => latest.get(keyFor(wanted))?.outcome ?? 'error';
  const missing = trials.filter((wanted) => outcomeAt(wanted) === 'error');

  const stopWatching = watchForCancel(store.home, record.id, executor.cancel);
  const budget = new Budget(settings);
  const told = notices.concat(budget.announce(missing) ?? []);
  settings.onProgress?.({ type: 'started', id: record.id, planned: missing.length, notices: told });

  const skipped = new Map<TrialSpec, Skipped>();
  let unplayed = missing.length;
  const playOne = async (wanted: TrialSpec): Promise<void> => {
    const [key, own] = [keyFor(wanted), wanted.arm !== 'reference'];
    // The dummy's reference costs nothing, so a spent budget doesn't stop it.
    let admitted = own ? await budget.admit(wanted.player, signal) : !signal.aborted;
    for (let retry = 0; admitted; retry++) {
      const played = await executor.play(wanted, record, (attempts.get(key) ?? 0) + retry);
      if (!played) return;
      if ('skipped' in played) {
        if (own) unplayed--;
        if (own)
          skipped.set(wanted, {
            card: wanted.card.id,
            subject: wanted.player.label,
            reason: played.skipped,
            wanted: true,
          });
        return;
      }
      const trial = readTrial(store, played.id);
      const waitMs = budget.settle(wanted.player, trial, retry);
      if (waitMs !== undefined)
        settings.onProgress?.({ type: 'backing-off', id: trial.id, label: labelTrial(wanted), waitMs });
      admitted = waitMs !== undefined && (await budget.admit(wanted.player, signal));
      record.append({ type: 'trial-ended', trial: trial.id, head: trial.head, retried: admitted });
      latest.set(key, trial);
      if (admitted || !own) continue;
      unplayed--;
      settings.onProgress?.({ type: 'trial-ended', id: trial.id, label: labelTrial(wanted), trial });
    }
  };
  const queue = new PQueue({ concurrency: settings.jobs ?? executor.jobs });
  const playEach = (list: readonly TrialSpec[]): Promise<PromiseSettledResult<void>[]> =>
    Promise.allSettled(list.map((wanted) => queue.add(() => playOne(wanted))));
  const runs = await playEach(missing);
  const won = trials.filter((wanted) => outcomeAt(wanted) === 'victory');
  await listReferences(won, plan, executor.lacksSandbox).then(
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
    const begun = results.flatMap((trial) => (trial.arm === 'reference' ? [] : toKey(trial)));
    const reasons = new Map([...plan.skipped, ...skipped.values()].map((each) => [JSON.stringify(each), each]));
    last.unshift({
      type: 'match-replanned',
      planned: new Set([...playable, ...begun]).size,
      skipped: [...reasons.values()],
    });
  }
  const left = { ...plan, skipped: [...plan.skipped, ...skipped.values()] };
  record.close(state, decideOutcome(results, state === 'finished' && !stop, left), last);
  if (failure) throw failure.reason;
  return readMatch(store, record.id, new Map(results.map((trial) => [trial.id, trial])));
}

/** The dummy's play of each card that an agent won. If the dummy loses it, the agent rescued the skill. */
async function listReferences(won: readonly TrialSpec[], plan: Plan, lacksSandbox: boolean): Promise<TrialSpec[]> {
  if (plan.settings.skipRescues || plan.trials.some(({ player }) => !player.doesTask)) return [];
  const dummy = dummyPlayer();
  const references = new Map<string, TrialSpec>();
  for (const { grader, script, keep, ...trial } of won) {
    const { skill, card, player, arm } = trial;
    if (
      !skill ||
      arm !== 'skill' ||
      player.name === 'script' ||
      (lacksSandbox && (card.scenario.setup || card.scenario.generator))
    )
      continue;
    const key = JSON.stringify([skill.path, card.id]);
    if (references.has(key)) continue;
    const { isInstructed, readSkillCommands } = await import('../players/dummy/commands.ts');
    // Only an order can lose.
    if (!readSkillCommands(trial).some(isInstructed)) continue;
    const reproduce = trial.reproduce.replace(` ${quoteAll(player.flags)}`, '');
    references.set(key, { ...trial, player: dummy, arm: 'reference', reproduce });
  }
  return [...references.values()];
}
