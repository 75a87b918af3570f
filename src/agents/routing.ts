import { CrashtestError, codeOf } from '../system/errors.ts';
import { addressOf } from '../system/network/hosts.ts';

const REFUSED = 'setup-not-followed';

const OPENING = "Crashtest can't follow this set-up, so it sends no key:";

/** For a set-up of the user's agent in which a key might reach another server than the agent would send it to. */
export function refuseSetup(reason: string, next: string): CrashtestError {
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

/** `next` says what kind of address is wanted. */
export function checkBaseUrl(url: string | undefined, next: string): void {
  if (url === undefined || (/^https?:\/\//i.test(url) && URL.canParse(url))) return;
  throw new CrashtestError('bad-base-url', 'The base URL is not an http or https address.', { next });
}

/** A server's address from the user's settings. The value is never quoted, since it may hold a password. */
export function checkServer(value: unknown, setting: string): string {
  if (typeof value === 'string' && /^https?:\/\//i.test(value) && addressOf(value)) return value;
  throw refuseSetup(`${setting} is not an http or https address`, 'Correct it, or remove it.');
}

/** The path counts too, because one host can serve the gateways of many owners. */
export function isSameServer(one: string, other: string): boolean {
  const rootOf = (url: string): string => (URL.canParse(url) ? new URL(url).href : url).replace(/(\/v1)?\/*$/, '');
  return rootOf(one) === rootOf(other);
}
