import { CrashtestError } from '../../system/errors.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** npm passes on a Ctrl-C that the terminal has already sent, so a repeat this soon is not a second press. */
const REPEAT_MS = 1000;

/** Aborts at Ctrl-C, so that work can end cleanly. Pressing it again ends the process at once. */
export function cancelSignal(): AbortSignal {
  const controller = new AbortController();
  let first: number | undefined;
  const cancel = (): void => {
    first ??= Date.now();
    if (Date.now() - first > REPEAT_MS) process.exit(2);
    controller.abort(
      new CrashtestError('cancelled', 'Cancelled.', { next: 'Run the command again when you are ready.' }),
    );
  };
  for (const name of SIGNALS) process.on(name, cancel);
  return controller.signal;
}
