import { availableParallelism } from 'node:os';
import PQueue from 'p-queue';
import { watchForCancel } from '../../system/cancel-request.ts';
import { type MatchEvent, RECORD_FORMAT } from '../record.ts';
import { type MatchResult, outcomeOf, readMatch, readTrial, type TrialResult } from '../results.ts';
import { type Arena, runTrial } from '../trial/trial.ts';
import { withArena } from './arena.ts';
import { Budget } from './budget.ts';
import type { MatchOptions } from './options.ts';
import { type Plan, type PlannedTrial, planMatch } from './plan.ts';
import { referencesFor } from './references.ts';

const MAX_DEFAULT_JOBS = 8;

/** Few enough not to run into a subscription's rate limit at once. */
export const REAL_AGENT_JOBS = 2;

/** Puts skills through cards, stores the evidence and gives the verdicts. Throws a `CrashtestError` on bad input. */
export async function runMatch(options: MatchOptions): Promise<MatchResult> {
  return withArena(await planMatch(options), playAll);
}

export async function playAll(arena: Arena, plan: Plan): Promise<MatchResult> {
  const { options, imported, trials, notices, skipped } = plan;
  const { store, signal } = arena;
  const names = [...new Set(trials.flatMap(({ skill }) => skill?.name ?? []))];
  const record = store.create<MatchEvent>(
    'match',
    names.length > 3 ? `${names.length} skills` : names.join(', '),
    plan.parent,
  );
  const refused = imported.refused.map(({ path, message }) => ({ path, message }));
  const planned = trials.length;
  record.append({
    type: 'match-opened',
    format: RECORD_FORMAT,
    source: imported.source,
    planned,
    notices,
    refused,
    skipped,
    project: { waivers: plan.project.waivers, commands: plan.project.commands },
  });
  const stopWatching = watchForCancel(store.home, record.id, arena.cancel);
  const budget = new Budget(options);
  options.onProgress?.({
    type: 'started',
    id: record.id,
    planned,
    notices: notices.concat(budget.announce(trials) ?? []),
  });

  const results = new Map<PlannedTrial, TrialResult>();
  const playOne = async (wanted: PlannedTrial): Promise<void> => {
    let admitted = await budget.admit(wanted.subject, signal);
    for (let attempt = 0; admitted; attempt++) {
      const { id, label } = await runTrial(wanted, plan, arena, record.id);
      const trial = readTrial(store, id);
      const waitMs = budget.settle(wanted.subject, trial, attempt);
      if (waitMs !== undefined) options.onProgress?.({ type: 'backing-off', id, label, waitMs });
      admitted = waitMs !== undefined && (await budget.admit(wanted.subject, signal));
      record.append({ type: 'trial-ended', trial: id, head: trial.head, retried: admitted });
      if (admitted) continue;
      results.set(wanted, trial);
      options.onProgress?.({ type: 'trial-ended', id, label, trial });
    }
  };
  const simulated = trials.every(({ subject }) => subject.simulated);
  // The dummy's steps are so short that it waits as much as it works.
  const perCore = trials.every(({ subject }) => subject.dummy) ? 2 : 1;
  const usual = simulated ? Math.min(perCore * availableParallelism(), MAX_DEFAULT_JOBS) : REAL_AGENT_JOBS;
  const queue = new PQueue({ concurrency: options.jobs ?? usual });
  const runs = await Promise.allSettled(trials.map((wanted) => queue.add(() => playOne(wanted))));
  const refer = async (wanted: PlannedTrial): Promise<void> => {
    if (signal.aborted) return;
    const { id } = await runTrial(
      wanted,
      { ...plan, options: { ...options, onProgress: undefined } },
      arena,
      record.id,
    );
    record.append({ type: 'trial-ended', trial: id, head: readTrial(store, id).head, retried: false });
  };
  const won = trials.filter((wanted) => results.get(wanted)?.outcome === 'victory');
  const references = await referencesFor(won, plan, arena.gitOnly);
  runs.push(...(await Promise.allSettled(references.map((wanted) => queue.add(() => refer(wanted))))));
  stopWatching();
  const failure = runs.find((run) => run.status === 'rejected');
  const state = failure ? 'interrupted' : signal.aborted ? 'cancelled' : 'finished';
  const stop = results.size < planned ? budget.stop : undefined;
  record.close(
    state,
    outcomeOf([...results.values()], state === 'finished' && !stop),
    stop ? [{ type: 'match-stopped', ...stop }] : [],
  );
  if (failure) throw failure.reason;
  return readMatch(store, record.id, new Map(Array.from(results.values(), (trial) => [trial.id, trial])));
}
