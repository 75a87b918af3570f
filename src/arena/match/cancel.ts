import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CrashtestError } from '../../system/errors.ts';
import { putFile } from '../../system/files.ts';

const POLL_MS = 250;

/** Asks whichever process is running a match to cancel it. A signal would end that process's other work too. */
export function requestCancel(home: string, match: string): void {
  putFile(home, `cancel/${match}`, '');
}

/** Calls `cancel` when that is asked for. Gives the function that stops watching. */
export function watchForCancel(home: string, match: string, cancel: (reason: Error) => void): () => void {
  const timer = setInterval(() => {
    if (existsSync(join(home, 'cancel', match)))
      cancel(new CrashtestError('cancelled', 'Cancelled.', { next: 'Start it again when you are ready.' }));
  }, POLL_MS).unref();
  return () => {
    clearInterval(timer);
    putFile(home, `cancel/${match}`, null);
  };
}
