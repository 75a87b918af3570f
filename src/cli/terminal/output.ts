import type { Command } from 'commander';
import { escapeUnit } from '../../reports/harmless.ts';
import { oneLine, type Screen, screenOf } from '../../reports/terminal/page.ts';
import { CrashtestError } from '../../system/errors.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** npm passes on a Ctrl-C that the terminal has already sent, so a repeat this soon is not a second press. */
const REPEAT_MS = 1000;

export const EXIT = { passed: 0, failed: 1, unclear: 2, notApplicable: 3 } as const;

/** With --json, stdout keeps its one document, so any other text goes to stderr. */
export const chooseLog = (command: Command): NodeJS.WriteStream =>
  command.optsWithGlobals().json ? process.stderr : process.stdout;

/** One line of progress, on stderr. */
export const say = (line: string): void => void process.stderr.write(`${oneLine(line)}\n`);

export function printJson(value: unknown): void {
  // JSON allows these raw, but a terminal would act on them.
  process.stdout.write(`${JSON.stringify(value, null, 2).replace(/[\x7f-\x9f\p{Bidi_Control}]/gu, escapeUnit)}\n`);
}

/** Prints a command's result as JSON or as a report, whichever the user asked for. */
export function print(command: Command, value: unknown, report: (screen: Screen) => string): void {
  if (command.optsWithGlobals().json) printJson(value);
  else process.stdout.write(report(screenOf(process.stdout)));
}

/** GitHub's runner obeys commands in a step's output. Holds that off while a skill's or an agent's text is printed. */
export function holdCommands(stream: NodeJS.WritableStream): () => void {
  if (process.env.GITHUB_ACTIONS !== 'true') return () => {};
  const token = crypto.randomUUID();
  const release = (): void => {
    process.off('exit', release);
    stream.write(`::${token}::\n`);
  };
  stream.write(`::stop-commands::${token}\n`);
  // An error's message quotes such text too, and is printed last.
  process.on('exit', release);
  return release;
}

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
