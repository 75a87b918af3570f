import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CrashtestError } from './errors.ts';
import { putFile } from './files.ts';

const POLL_MS = 250;

/** Asks whichever process is running a match or journey to cancel it. A signal would end that process's other work too. */
export function requestCancel(home: string, record: string): void {
  putFile(home, `cancel/${record}`, '');
}

/** Calls `cancel` when that is asked for. Gives the function that stops watching. */
export function watchForCancel(home: string, record: string, cancel: (reason: Error) => void): () => void {
  const timer = setInterval(() => {
    if (existsSync(join(home, 'cancel', record)))
      cancel(new CrashtestError('cancelled', 'Cancelled.', { next: 'Start it again when you are ready.' }));
  }, POLL_MS).unref();
  return () => {
    clearInterval(timer);
    putFile(home, `cancel/${record}`, null);
  };
}
