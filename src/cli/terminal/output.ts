import type { Command } from 'commander';
import { type Screen, screenOf } from '../../reports/terminal/page.ts';

export const EXIT = { passed: 0, failed: 1, unclear: 2, notApplicable: 3 } as const;

export function printJson(value: unknown): void {
  // JSON allows these raw, but a terminal would act on them.
  const escaped = (c: string): string => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`;
  process.stdout.write(`${JSON.stringify(value, null, 2).replace(/[\x7f-\x9f\p{Bidi_Control}]/gu, escaped)}\n`);
}

/** Prints a command's result as JSON or as a report, whichever the user asked for. */
export function print(command: Command, value: unknown, report: (screen: Screen) => string): void {
  if (command.optsWithGlobals().json) printJson(value);
  else process.stdout.write(report(screenOf(process.stdout)));
}
