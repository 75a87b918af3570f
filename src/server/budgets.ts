import type { FastifyRequest } from 'fastify';
import ipaddr from 'ipaddr.js';
import { HttpError } from './errors.ts';

export type BudgetKind = 'plans' | 'edits' | 'runs' | 'previews' | 'exports' | 'requests';

const SWEEP_MS = 60_000;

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
  /** Only the public demo counts these. */
  requests: { minutes: 1, each: 1200 },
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
  /** When each use stops counting, oldest first: by kind and client, and by kind alone for all together. */
  private readonly spent = new Map<string, number[]>();
  private sweptAt = 0;

  constructor(
    private readonly budgets: Record<BudgetKind, Budget>,
    private readonly proxies: number,
  ) {}

  /** How many windows are remembered. */
  get size(): number {
    return this.spent.size;
  }

  client({ socket, headers }: FastifyRequest): string {
    return identifyClient(socket.remoteAddress ?? '', String(headers['x-forwarded-for'] ?? ''), this.proxies);
  }

  /** Does `act` if the budget allows. If it throws at once, nothing is spent. */
  spend<T>(client: string, what: BudgetKind, act: () => T): T {
    const { minutes, each, overall } = this.budgets[what];
    const now = Date.now();
    this.sweep(now);
    const windows = [
      { key: `${what} ${client}`, most: each, whose: '' },
      ...(overall ? [{ key: what, most: overall, whose: ' for all visitors together' }] : []),
    ].map((window) => ({ ...window, uses: this.spent.get(window.key)?.filter((until) => until > now) ?? [] }));
    const full = windows.find(({ uses, most }) => uses.length >= most);
    if (full) {
      const seconds = Math.ceil(((full.uses[0] ?? now) - now) / 1000);
      const period = minutes === 1 ? 'a minute' : `${minutes} minutes`;
      const problem = `The limit is ${full.most} ${what}${full.whose} in ${period}.`;
      throw new HttpError(429, 'rate-limited', problem, `Try again in ${seconds} s.`, seconds);
    }
    const result = act();
    for (const { key, uses } of windows) this.spent.set(key, [...uses, now + minutes * 60_000]);
    return result;
  }

  /** Forgets the clients that have not come back. */
  private sweep(now: number): void {
    if (now - this.sweptAt < SWEEP_MS) return;
    this.sweptAt = now;
    for (const [key, uses] of this.spent) if ((uses.at(-1) ?? 0) <= now) this.spent.delete(key);
  }
}

/** Counts what each client holds open. */
export class Shares {
  private readonly held = new Map<string, number>();
  private total = 0;

  constructor(private readonly most: { each: number; overall: number }) {}

  /** Gives the function that frees what was taken, or the limit that was reached. */
  take(client: string): (() => void) | 'each' | 'overall' {
    if ((this.held.get(client) ?? 0) >= this.most.each) return 'each';
    if (this.total >= this.most.overall) return 'overall';
    this.add(client, 1);
    return () => this.add(client, -1);
  }

  private add(client: string, change: number): void {
    const count = (this.held.get(client) ?? 0) + change;
    this.total += change;
    if (count > 0) this.held.set(client, count);
    else this.held.delete(client);
  }
}
