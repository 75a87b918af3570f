import type { Finding } from '../record/verdict.ts';
import type { Evidence } from './evidence.ts';
import type { Play } from './play.ts';

/** A finding before it is blamed. `at` is the position in the record at which it first showed. */
export interface Observation extends Omit<Finding, 'blame'> {
  at?: number | undefined;
}

/** `clean` is the message when nothing was found. `unknown` says what evidence was lacking. */
export type Result = { found: Observation[]; clean: string } | { unknown: string };

export type CheckFunction = (play: Play, evidence: Evidence) => Result;

export function failed(code: string, message: string, details: Partial<Observation> = {}): Result {
  return { found: [{ status: 'fail', code, subject: code, message, ...details }], clean: '' };
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** A list for one sentence: the first few, and how many more. */
export function listed(items: readonly string[], limit = 3): string {
  const rest = items.length - limit;
  return items.slice(0, limit).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}
