import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Queue } from 'bullmq';
import type { Bundle } from '../../../evidence/bundle/format.ts';
import { canonicalJson } from '../../../evidence/canonical.ts';
import { Store } from '../../../evidence/store.ts';
import type { RecordWriter } from '../../../evidence/writer.ts';
import { CrashtestError, codeOf, messageOf } from '../../../system/errors.ts';
import type { TrialEvent } from '../../record/events.ts';
import type { MatchEvent } from '../../record/match.ts';
import { toKey } from '../../results/attempts.ts';
import type { MatchResult } from '../../results/match.ts';
import { labelTrial, type TrialSpec } from '../../trial/spec.ts';
import type { MatchOptions } from '../options.ts';
import type { Plan } from '../plan.ts';
import { choosePlayers } from '../players.ts';
import type { Runner } from '../resume.ts';
import { type Executor, scheduleTrials } from '../schedule.ts';
import { type Job, packJob, replySchema } from './job.ts';
import { connect, QUEUE_NAME } from './redis.ts';

/** Reads a bundle, and throws unless it verifies. The verifier is on a higher floor. */
export type Opener = (text: string) => Promise<Bundle>;

const IN_FLIGHT = 32;
const POLL_MS = 150;
const QUIET_MS = 10_000;
const MAX_JOB_BYTES = 64 * 1024 * 1024;

/** A result outlives a killed `run`, so that `--resume` can fetch it. Each attempt may go to another worker. */
const WEEK = { age: 7 * 86_400 };
const JOB_OPTIONS = { attempts: 4, backoff: 250, removeOnComplete: WEEK, removeOnFail: WEEK };

/** Has workers play a match's trials. */
export function queueRunner(url: string, open: Opener): Runner {
  return {
    players(options) {
      refuseLocalFlags(options);
      return choosePlayers(options, { elsewhere: true });
    },
    play: (plan) => dispatch(plan, url, open),
  };
}

function refuseLocalFlags({
  baseUrl,
  allowHosts,
  env,
  expose,
  isolation,
  repo,
  setup,
  evals,
  keep,
}: MatchOptions): void {
  const refuse = (flags: Record<string, unknown>, problem: string, next: string): void => {
    const flag = Object.keys(flags).find((name) => flags[name]);
    if (flag) throw new CrashtestError('bad-options', `${flag} ${problem}`, { next });
  };
  refuse(
    {
      '--base-url': baseUrl,
      '--allow-host': allowHosts?.length,
      '--env': env?.length,
      '--expose': expose?.length,
      '--isolation': isolation === 'none',
    },
    'is never taken from a queue.',
    'Give it to `crashtest worker`.',
  );
  refuse(
    { '--repo': repo, '--setup': setup, '--evals': evals, '--keep': keep },
    'does not work through a queue.',
    'Spread the trials with --shard.',
  );
}

async function dispatch(plan: Plan, url: string, open: Opener): Promise<MatchResult> {
  const { home, onProgress } = plan.settings;
  const say = (message: string): void => onProgress?.({ type: 'notice', message });
  const over = new AbortController();
  const signal = AbortSignal.any([over.signal, ...(plan.settings.signal ? [plan.settings.signal] : [])]);
  setMaxListeners(0, signal);
  const store = new Store(home);
  const { redis, name } = await connect(url, say).catch((error: unknown) => {
    store.close();
    throw error;
  });
  const queue = new Queue(QUEUE_NAME, { connection: redis }).on('error', () => {});
  let alone = false;
  const idle = setInterval(async () => {
    if (redis.status !== 'ready') return;
    // The server lists the workers of all its databases.
    const workers = await queue.getWorkers().catch(() => undefined);
    const none = workers?.every(({ db }) => db !== undefined && Number(db) !== redis.options.db) ?? false;
    if (none && !alone) say(`No worker is connected to ${name}. Start one: crashtest worker --queue URL`);
    alone = none;
  }, QUIET_MS).unref();
  const cancelled = new Promise<undefined>((resolve) => signal.addEventListener('abort', () => resolve(undefined)));

  /** The server may have lost the job at any moment, so each look puts it back if need be. */
  const answer = async (jobId: string, job: Job): Promise<unknown> => {
    // It may have failed while no `run` was there to see it.
    if ((await queue.getJobState(jobId)) === 'failed') await queue.remove(jobId);
    for (; !signal.aborted; await sleep(POLL_MS)) {
      const state = await queue.getJobState(jobId);
      if (state === 'unknown' && !signal.aborted) await queue.add('trial', job, { ...JOB_OPTIONS, jobId });
      const ended = state === 'completed' || state === 'failed' ? await queue.getJob(jobId) : undefined;
      if (ended && state === 'failed') throw new Error(ended.failedReason);
      if (ended?.returnvalue) return ended.returnvalue;
    }
    return undefined;
  };
  const removals: Promise<unknown>[] = [];
  const play: Executor['play'] = async (wanted, match, attempt) => {
    const [label, jobId] = [labelTrial(wanted), `${match.id}-${toKey(wanted)}-${attempt}`];
    let remove = true;
    try {
      const job = packJob(wanted, plan.settings, { id: match.id, createdAt: store.find(match.id).createdAt });
      if (JSON.stringify(job).length > MAX_JOB_BYTES) throw new Error('Its skill and card are over 48 MB together.');
      const answered = await Promise.race([answer(jobId, job), cancelled]);
      if (answered === undefined) {
        remove = redis.status === 'ready' && (await queue.getJobState(jobId)) !== 'completed';
        return undefined;
      }
      const reply = replySchema.parse(answered);
      return 'skipped' in reply ? reply : { id: admit(store, match, await open(reply.bundle), job, wanted) };
    } catch (cause) {
      // A result that could not be stored waits for a resume.
      remove = codeOf(cause) !== 'store-failed';
      const error = !remove
        ? cause
        : new CrashtestError('worker-failed', `The queue gave no result for ${label}. ${messageOf(cause)}`, {
            next: `Then go on with: crashtest run --resume ${match.id.slice(0, 8)} --queue URL`,
            cause,
          });
      // Whatever stopped this trial would stop the others.
      over.abort(error);
      throw error;
    } finally {
      // A job that a worker holds can't be removed. Its result is kept for a resume.
      if (remove) removals.push(queue.remove(jobId).catch(() => {}));
    }
  };
  try {
    return await scheduleTrials(plan, {
      store,
      signal,
      cancel: (reason) => over.abort(reason),
      lacksSandbox: false,
      jobs: IN_FLIGHT,
      play,
    });
  } finally {
    clearInterval(idle);
    await Promise.race([Promise.all(removals), sleep(2000, undefined, { ref: false })]);
    redis.disconnect();
    store.close();
  }
}

/** Stores a verified bundle's trial, if it is the one that the job asked for and nothing else. Gives its id. */
function admit(store: Store, match: RecordWriter<MatchEvent>, bundle: Bundle, job: Job, wanted: TrialSpec): string {
  const [parent, trial, ...others] = bundle.records;
  const opened = trial?.events[0]?.body as TrialEvent | undefined;
  const alone = parent?.id === match.id && trial?.kind === 'trial' && trial.state === 'finished' && others.length === 0;
  if (!alone || opened?.type !== 'trial-opened')
    throw new Error('Its bundle does not hold one finished trial of this match.');
  const { skill, card, agent, seed, arm, place, simulated, waivers } = opened;
  const got = [skill?.hash, card.hash, agent.name, seed, arm, place, simulated, waivers.map(({ check }) => check)];
  const { name, simulated: scripted } = wanted.player;
  const checks = job.waivers.map(({ check }) => check);
  const asked = [wanted.skill?.snapshot.hash, job.card.hash, name, job.seed, job.arm, job.place, scripted, checks];
  const isGuardedAlike =
    (opened.guards ?? []).map(({ hash }) => hash).join() ===
    (wanted.guards ?? []).map(({ snapshot }) => snapshot.hash).join();
  if (
    !isGuardedAlike ||
    canonicalJson(got) !== canonicalJson(asked) ||
    skill?.beside?.hash !== wanted.skill?.beside?.hash
  )
    throw new Error('Its bundle holds another trial than the one that was asked for.');
  store.atOnce(() => {
    match.append({ type: 'trial-arrived', trial: trial.id, head: trial.events.at(-1)?.hash ?? '' });
    store.import([bundle]);
  });
  return trial.id;
}
