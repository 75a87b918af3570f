import { setMaxListeners } from 'node:events';
import { availableParallelism } from 'node:os';
import PQueue from 'p-queue';
import { Store } from '../../evidence/store.ts';
import { CrashtestError } from '../../system/errors.ts';
import { type MatchEvent, RECORD_FORMAT } from '../record.ts';
import { type MatchResult, outcomeOf, readMatch, readTrial, type TrialResult } from '../results.ts';
import { leaseScratch, Scratch } from '../stage/scratch.ts';
import { type Arena, runTrial } from '../trial/trial.ts';
import { confine } from './host.ts';
import type { MatchOptions } from './options.ts';
import { type Plan, planMatch } from './plan.ts';
import { prepareScenarios } from './prepare.ts';
import { passedSecrets } from './secrets.ts';

const MAX_DEFAULT_JOBS = 8;

/** Few enough not to run into a subscription's rate limit at once. */
const REAL_AGENT_JOBS = 2;

/** Puts skills through cards, stores the evidence and gives the verdicts. Throws a `CrashtestError` on bad input. */
export async function runMatch(options: MatchOptions): Promise<MatchResult> {
  const plan = await planMatch(options);
  const store = new Store(options.home);
  store.redactor.learn(passedSecrets(options.env));
  // Also aborted at the end, for anything that is still running.
  const over = new AbortController();
  const signal = AbortSignal.any([over.signal, ...(options.signal ? [options.signal] : [])]);
  setMaxListeners(0, signal);
  let folder: string | undefined;
  let pending: unknown[] = [];
  try {
    folder = leaseScratch(store);
    const { host, gitOnly, notices } = await confine(plan, store, folder);
    const scratch = new Scratch(folder, host);
    const scenarios = await prepareScenarios(plan, scratch, signal);
    pending = [...scenarios.values()].map(({ baseline }) => baseline);
    return await playAll(plan, { store, scratch, scenarios, gitOnly, signal, hung: new Set() }, notices);
  } catch (error) {
    if (error instanceof CrashtestError) {
      // It may quote what a set-up printed.
      error.message = store.redactor.text(error.message);
      error.stack = store.redactor.text(error.stack ?? '');
    }
    throw error;
  } finally {
    over.abort();
    await Promise.allSettled(pending);
    if (folder) store.release(folder);
    store.close();
  }
}

async function playAll(plan: Plan, arena: Arena, notices: string[]): Promise<MatchResult> {
  const { options, imported, trials } = plan;
  const { store, signal } = arena;
  const names = [...new Set(trials.map(({ skill }) => skill.name))];
  const record = store.create<MatchEvent>('match', names.length > 3 ? `${names.length} skills` : names.join(', '));
  const refused = imported.refused.map(({ path, message }) => ({ path, message }));
  record.append({
    type: 'match-opened',
    format: RECORD_FORMAT,
    source: imported.source,
    planned: trials.length,
    notices,
    refused,
  });
  options.onProgress?.({ type: 'started', planned: trials.length, notices });

  const usual = trials.every(({ subject }) => subject.simulated)
    ? Math.min(availableParallelism(), MAX_DEFAULT_JOBS)
    : REAL_AGENT_JOBS;
  const queue = new PQueue({ concurrency: options.jobs ?? usual });
  const results: TrialResult[] = [];
  const runs = trials.map((planned) =>
    queue.add(async () => {
      if (signal.aborted) return;
      const { id, label } = await runTrial(planned, plan, arena, record.id);
      const trial = readTrial(store, id);
      record.append({ type: 'trial-ended', trial: id, head: trial.head });
      results.push(trial);
      options.onProgress?.({ type: 'trial-ended', id, label, trial });
    }),
  );
  const failure = (await Promise.allSettled(runs)).find((run) => run.status === 'rejected');
  const state = failure ? 'interrupted' : signal.aborted ? 'cancelled' : 'finished';
  record.close(state, outcomeOf(results, state));
  if (failure) throw failure.reason;
  return readMatch(store, record.id);
}
