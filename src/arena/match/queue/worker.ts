import { once } from 'node:events';
import { join } from 'node:path';
import { type Job, WaitingError, Worker } from 'bullmq';
import { type ExportOptions, exportBundle, serialise } from '../../../evidence/bundle/export.ts';
import { leaseScratch } from '../../../evidence/scratch.ts';
import type { Store } from '../../../evidence/store.ts';
import { CrashtestError, messageOf } from '../../../system/errors.ts';
import { runTrial } from '../../trial/trial.ts';
import { findHost } from '../../workspace/host.ts';
import { checkSandboxOptions } from '../check-options.ts';
import type { MatchSettings } from '../options.ts';
import { checkAgentNames } from '../players.ts';
import { withServices } from '../services.ts';
import { JOB_FORMAT, jobSchema, type Reply } from './job.ts';
import { connect, QUEUE_NAME } from './redis.ts';
import { planJob, refusal, type WorkerSettings } from './unpack.ts';

interface JobSettings extends WorkerSettings, Pick<MatchSettings, 'signal' | 'onProgress'> {
  /** The worker's own, which only keeps track of its temporary folders. */
  store: Store;
  exporting: ExportOptions;
}

export interface WorkerOptions extends JobSettings {
  url: string;
  jobs: number;
  /** How long a job stays this worker's without a sign of life. */
  leaseMs: number;
  signal: AbortSignal;
}

const REMEMBERED = 64;

/** Plays jobs until `signal` is aborted. A trial that is cut short goes back to the queue. */
export async function work({ url, jobs, leaseMs, ...settings }: WorkerOptions): Promise<{ played: number }> {
  const { signal, store } = settings;
  const say = (message: string): void => settings.onProgress?.({ type: 'notice', message });
  checkSandboxOptions(settings);
  checkAgentNames(settings.agents ?? []);
  // A job brings its card's commands, which would otherwise run with this user's permissions.
  const { problem } = await findHost(settings, { hidden: [], private: [] });
  if (problem) {
    throw new CrashtestError('no-sandbox', `A worker won't run without a sandbox. ${problem}`, {
      next: 'Or pass --isolation none to let whatever is in the queue run with your own permissions.',
    });
  }
  const { redis, name } = await connect(url, say);
  let played = 0;
  // A server that restarts may forget a job and be given it again. It is not paid for twice.
  const replies = new Map<string | undefined, Promise<Reply>>();
  const play = (id: string | undefined, data: unknown): Promise<Reply> => {
    const reply = playJob(data, settings).then(
      (value) => {
        played++;
        return value;
      },
      (error: unknown) => {
        replies.delete(id);
        const message = signal.aborted ? 'It was stopped.' : store.redactor.text(messageOf(error));
        say(`Gave a trial back. ${message}`);
        // Only this message goes to the server, with no stack.
        throw Object.assign(new Error(message), { stack: '' });
      },
    );
    replies.set(id, reply);
    if (replies.size > Math.max(REMEMBERED, jobs)) replies.delete(replies.keys().next().value);
    return reply;
  };
  const take = async (job: Job, token?: string): Promise<Reply> => {
    try {
      return await (replies.get(job.id) ?? play(job.id, job.data));
    } catch (error) {
      if (!signal.aborted) throw error;
      // Being stopped is no fault of the job's, so it costs none of its tries.
      await job.moveToWait(token);
      throw new WaitingError();
    }
  };
  const worker = new Worker(QUEUE_NAME, take, {
    connection: redis,
    concurrency: jobs,
    lockDuration: leaseMs,
    stalledInterval: leaseMs / 2,
    maxStalledCount: 5,
    runRetryDelay: 1000,
  });
  let lastRefusal: string | undefined;
  worker.on('error', ({ name: kind, message }) => {
    // The connection reports an outage, and a job whose lease ran out is someone else's by now.
    if (kind !== 'ReplyError' || message.split(' ')[0] === lastRefusal) return;
    lastRefusal = message.split(' ')[0];
    say(`The queue at ${name} refuses this worker, which keeps trying: ${message}`);
  });
  say(`Waiting for trials from ${name}, ${jobs} at a time. Press Ctrl-C to stop.`);
  if (!signal.aborted) await once(signal, 'abort');
  await worker.close(redis.status !== 'ready');
  await Promise.allSettled(replies.values());
  redis.disconnect();
  return { played };
}

/** Plays one job in a store of its own, and gives the trial as a bundle. */
async function playJob(
  data: unknown,
  { store, exporting, signal, onProgress, ...settings }: JobSettings,
): Promise<Reply> {
  const job = jobSchema.safeParse(data).data;
  if (!job)
    throw refusal(`It reads only jobs of format ${JOB_FORMAT}.`, 'Run the same version of Crashtest on both machines.');
  const folder = leaseScratch(store);
  try {
    const wanted = await planJob(job, settings, folder);
    const secrecy = { hidden: [folder, store.home], private: [] };
    const own = { ...wanted.settings, home: join(folder, 'store'), signal, onProgress };
    return await withServices(
      { ...wanted, secrecy, settings: own },
      async (services, plan) => {
        const [trial] = plan.trials;
        if (!trial) return { skipped: plan.skipped[0]?.reason ?? '' };
        for (const message of plan.notices) onProgress?.({ type: 'notice', message });
        services.store.standIn({ ...job.match, kind: 'match' });
        const id = await runTrial(trial, { ...services, parent: job.match.id, onProgress });
        signal?.throwIfAborted();
        return { bundle: Buffer.from(serialise(await exportBundle(services.store, id, exporting))).toString() };
      },
      store,
    );
  } finally {
    store.release(folder);
  }
}
