import type { Failure } from './events.ts';
import { brief } from './program.ts';

/** No back-off within a match waits longer. */
export const LONGEST_WAIT_MS = 300_000;

const OVERLOADED = /^(503|529)\b|status:? (503|529)\b|overloaded|high demand|at capacity|\bUNAVAILABLE\b/i;
const LIMITED = /^429\b|status:? 429\b|rate.limit|too many requests|RESOURCE_EXHAUSTED|quota|capacity/i;

/** A plan's allowance or an account's credit, which come back in hours or only when someone pays. */
const USED_UP =
  /usage.limit|hit your .{0,30}limit|quota exceeded\.|insufficient_quota|your current quota|out of credits|credit balance|billing_error/i;

/** Google states a wait of seconds even for these. */
const DAILY = /daily quota|per.?day/i;

const STATED_WAIT = /(?:retry|try again|reset) (?:in|after) ((?:[\d.]+ ?[a-z]+,? ?)+)/i;
const UNIT_MS: Record<string, number> = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000 };

export interface ServerError {
  /** The HTTP status and the CLI's name for the error, where it gives them. */
  status?: string | undefined;
  said: string;
  /** How long the CLI meant to wait. */
  waitMs?: number | undefined;
}

/** The failure for a model that is overloaded or limited, or undefined for any other error. */
export function findLimit(agent: string, { status = '', said, waitMs }: ServerError): Failure | undefined {
  const text = `${status} ${said}`.trim();
  const overloaded = OVERLOADED.test(text);
  if (!overloaded && !LIMITED.test(text) && !USED_UP.test(text)) return undefined;
  const stated = readWait(said);
  const long = Math.max(stated ?? 0, waitMs ?? 0) > LONGEST_WAIT_MS;
  if (long || DAILY.test(text) || (stated === undefined && USED_UP.test(text))) {
    const message = `${agent} hit a usage limit (${brief(said)}). Wait for it to reset, or add credit.`;
    return { code: 'rate-limited', message, lasting: true };
  }
  const problem = overloaded ? "The model's server is overloaded" : `${agent} hit a rate limit`;
  return { code: 'rate-limited', message: `${problem} (${brief(said)}). Wait a little, or lower --jobs.` };
}

/** Reads `20.5s`, `7h3m` and `2 hours 5 minutes`. */
function readWait(said: string): number | undefined {
  const parts = STATED_WAIT.exec(said)?.[1]
    ?.toLowerCase()
    .matchAll(/([\d.]+) ?(ms|[dhms])/g);
  return parts && [...parts].reduce((sum, [, count, unit = '']) => sum + Number(count) * (UNIT_MS[unit] ?? 1), 0);
}
