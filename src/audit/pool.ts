import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { packageRoot } from '../system/paths.ts';
import type { Guide } from './content/guide.ts';
import type { Found } from './find.ts';
import type { RecordingFacts } from './judge/facts.ts';
import { tryDeriveFacts } from './one-of-many.ts';

/** Less than this is read before a thread has started. */
const BYTES_PER_THREAD = 16 * 1024 * 1024;
const MAX_THREADS = 8;

/** The facts of each recording, in the order given. */
export async function deriveAll(
  found: readonly Found[],
  guides: readonly Guide[] | undefined,
  jobs: number | undefined,
  onProgress: (done: number, total: number) => void,
): Promise<RecordingFacts[]> {
  const bytes = found.reduce((sum, each) => sum + each.bytes, 0);
  const usual = Math.min(availableParallelism(), MAX_THREADS, Math.ceil(bytes / BYTES_PER_THREAD));
  const threads = Math.min(jobs ?? usual, found.length);
  // The largest go first, so that none is left to run alone at the end.
  const waiting = [...found.entries()].sort((a, b) => a[1].bytes - b[1].bytes);
  const results: RecordingFacts[] = [];
  let done = 0;
  const drain = async (derive: (path: string) => Promise<RecordingFacts>): Promise<void> => {
    for (let next = waiting.pop(); next; next = waiting.pop()) {
      results[next[0]] = await derive(next[1].path);
      onProgress(++done, found.length);
    }
  };
  if (threads <= 1) return drain(async (path) => tryDeriveFacts(path, guides)).then(() => results);

  const script = join(packageRoot(), 'dist/bin/audit-worker.js');
  const workers = Array.from({ length: threads }, () => new Worker(script, { workerData: guides }));
  const askOf = (worker: Worker) => async (path: string) => {
    worker.postMessage(path);
    return (await once(worker, 'message'))[0] as RecordingFacts;
  };
  try {
    await Promise.all(workers.map((worker) => drain(askOf(worker))));
    return results;
  } finally {
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
}
