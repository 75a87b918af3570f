import { once } from 'node:events';
import { Worker } from 'bullmq';
import { messageOf } from '../../system/errors.ts';
import { checkOptions } from '../match/check-options.ts';
import type { Reply } from './job.ts';
import { playJob, type Workplace } from './play-job.ts';
import { connect, QUEUE_NAME } from './redis.ts';

export interface WorkerOptions extends Workplace {
  url: string;
  jobs: number;
  /** How long a job stays this worker's without a sign of life. */
  leaseMs: number;
  signal: AbortSignal;
}

const REMEMBERED = 64;

/** Plays jobs until `signal` is aborted. A trial that is cut short goes back to the queue. */
export async function work({ url, jobs, leaseMs, ...workplace }: WorkerOptions): Promise<{ played: number }> {
  const { signal, store } = workplace;
  const say = (message: string): void => workplace.onProgress?.({ type: 'notice', message });
  checkOptions({ ...workplace, source: '' });
  const { redis, name } = await connect(url, say);
  let played = 0;
  // A server that restarts may forget a job and be given it again. It is not paid for twice.
  const replies = new Map<string | undefined, Promise<Reply>>();
  const play = (id: string | undefined, data: unknown): Promise<Reply> => {
    const reply = playJob(data, workplace).then(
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
  const worker = new Worker(QUEUE_NAME, ({ id, data }) => replies.get(id) ?? play(id, data), {
    connection: redis,
    concurrency: jobs,
    lockDuration: leaseMs,
    stalledInterval: leaseMs / 2,
    maxStalledCount: 5,
    runRetryDelay: 1000,
  });
  // The connection reports an outage, and a job whose lease ran out is someone else's by now.
  worker.on('error', () => {});
  say(`Waiting for trials from ${name}, ${jobs} at a time. Press Ctrl-C to stop.`);
  if (!signal.aborted) await once(signal, 'abort');
  await worker.close(redis.status !== 'ready');
  await Promise.allSettled(replies.values());
  redis.disconnect();
  return { played };
}
