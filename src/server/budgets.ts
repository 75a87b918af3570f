import type { FastifyRequest } from 'fastify';
import ipaddr from 'ipaddr.js';
import { HttpError } from './errors.ts';

export type BudgetKind = 'plans' | 'edits' | 'runs' | 'previews' | 'exports';

interface Budget {
  minutes: number;
  each: number;
  overall?: number;
}

export const USUAL_BUDGETS: Record<BudgetKind, Budget> = {
  plans: { minutes: 1, each: 10 },
  edits: { minutes: 1, each: 120 },
  runs: { minutes: 1, each: 6 },
  previews: { minutes: 1, each: 8 },
  exports: { minutes: 5, each: 4 },
};

export const PUBLIC_BUDGETS: Record<BudgetKind, Budget> = {
  ...USUAL_BUDGETS,
  plans: { minutes: 10, each: 4, overall: 24 },
  edits: { minutes: 10, each: 40, overall: 240 },
  runs: { minutes: 10, each: 2, overall: 12 },
  previews: { minutes: 1, each: 8, overall: 48 },
};

/**
 * Who is asking. Anyone can write X-Forwarded-For, so it is read only behind `proxies` proxies, and from the right,
 * where they append. One IPv6 customer has a whole /64.
 */
export function identifyClient(peer: string, forwardedFor: string, proxies: number): string {
  const named = proxies > 0 ? (forwardedFor.split(',').at(-proxies)?.trim() ?? '') : '';
  const valid = [named, peer].find((each) => ipaddr.isValid(each));
  return valid ? ipaddr.process(valid).toByteArray().slice(0, 8).join('.') : peer;
}

/** Sliding windows. A refused request costs nothing, so no client can use up more than its own share. */
export class Budgets {
  private spent: { what: BudgetKind; client: string; until: number }[] = [];

  constructor(
    private readonly budgets: Record<BudgetKind, Budget>,
    private readonly proxies: number,
  ) {}

  client({ socket, headers }: FastifyRequest): string {
    return identifyClient(socket.remoteAddress ?? '', String(headers['x-forwarded-for'] ?? ''), this.proxies);
  }

  /** Does `act` if the budget allows. If it throws at once, nothing is spent. */
  spend<T>(client: string, what: BudgetKind, act: () => T): T {
    const { minutes, each, overall = Number.POSITIVE_INFINITY } = this.budgets[what];
    const now = Date.now();
    this.spent = this.spent.filter(({ until }) => until > now);
    const all = this.spent.filter((entry) => entry.what === what);
    const own = all.filter((entry) => entry.client === client);
    const [oldest] = own.length >= each ? own : all.length >= overall ? all : [];
    if (oldest) {
      const seconds = Math.ceil((oldest.until - now) / 1000);
      const limit = own.length >= each ? `${each} ${what}` : `${overall} ${what} for all visitors together`;
      const problem = `The limit is ${limit} in ${minutes === 1 ? 'a minute' : `${minutes} minutes`}.`;
      throw new HttpError(429, 'rate-limited', problem, `Try again in ${seconds} s.`, seconds);
    }
    const result = act();
    this.spent.push({ what, client, until: now + minutes * 60_000 });
    return result;
  }
}
