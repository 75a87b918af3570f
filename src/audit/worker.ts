// An entry of its own in the bundle: see scripts/lib/bundle.mjs.
import { parentPort, workerData } from 'node:worker_threads';
import type { Found } from './find.ts';
import { tryDeriveFacts } from './one-of-many.ts';

parentPort?.on('message', (file: Found) => parentPort?.postMessage(tryDeriveFacts(file, workerData)));
