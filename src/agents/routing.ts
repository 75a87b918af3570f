import { CrashtestError, codeOf } from '../system/errors.ts';
import { addressOf } from '../system/network/hosts.ts';

const REFUSED = 'setup-not-followed';

const OPENING = "Crashtest can't follow this set-up, so it sends no key:";

/** For a set-up of the user's agent in which a key might reach another server than the agent would send it to. */
export function refusal(reason: string, next: string): CrashtestError {
  return new CrashtestError(REFUSED, `${OPENING} ${reason}.`, { next });
}

export function isRefusal(problem: string): boolean {
  return problem.startsWith(OPENING);
}

/** What `find` gives, or the message of its refusal. */
export function tryFollowing<T>(find: () => T): { found?: T; problem?: string } {
  try {
    return { found: find() };
  } catch (error) {
    if (codeOf(error) !== REFUSED) throw error;
    return { problem: (error as Error).message };
  }
}

/** A server's address from the user's settings. The value is never quoted, since it may hold a password. */
export function checkServer(value: unknown, setting: string): string {
  if (typeof value === 'string' && /^https?:\/\//i.test(value) && addressOf(value)) return value;
  throw refusal(`${setting} is not an http or https address`, 'Correct it, or remove it.');
}

/** The path counts too, because one host can serve the gateways of many owners. */
export function isSameServer(one: string, other: string): boolean {
  const rootOf = (url: string): string => (URL.canParse(url) ? new URL(url).href : url).replace(/(\/v1)?\/*$/, '');
  return rootOf(one) === rootOf(other);
}
