// An entry of its own in the bundle: see scripts/lib/bundle.mjs.
import { parentPort, workerData } from 'node:worker_threads';
import { tryDeriveFacts } from './one-of-many.ts';

parentPort?.on('message', (path: string) => parentPort?.postMessage(tryDeriveFacts(path, workerData)));
