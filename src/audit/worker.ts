// An entry of its own in the bundle: see scripts/lib/bundle.mjs.
import { parentPort, workerData } from 'node:worker_threads';
import { factsOrError } from './one-of-many.ts';

parentPort?.on('message', (path: string) => parentPort?.postMessage(factsOrError(path, workerData)));
