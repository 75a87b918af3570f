import { join } from 'node:path';
import { collect } from '../evidence/gc.ts';
import { Store } from '../evidence/store.ts';
import { PUBLIC_LIMITS } from '../journeys/limits.ts';
import { statOf } from '../system/files.ts';
import type { Work } from './work.ts';

const EVERY_MS = 60_000;

/** A store that is too large loses its oldest plans in this many steps at most. */
const STEPS = 10;

type Kept = Record<'keptHours' | 'keptBytes', number>;

/** Prunes the public demo's store now, and every minute until the server stops. */
export function keepPruning(home: string, work: Work): void {
  const round = (): void => {
    if (work.signal.aborted) return;
    work.follow(prune(home, PUBLIC_LIMITS).finally(() => setTimeout(round, EVERY_MS).unref()));
  };
  round();
}

/** Removes plans with their runs and reviews: the old ones, and then the oldest until the store is small enough. */
export async function prune(home: string, { keptHours, keptBytes }: Kept): Promise<void> {
  // With a connection of its own, the server's sees the change as another process's, and forgets what it cached.
  const store = new Store(home);
  // Visitors leave plans and findings undecided, and could keep a plan growing for ever by running it.
  const removeBefore = (cutoff: string): Promise<unknown> =>
    collect(store, { cutoff, dryRun: false, needs: [], strict: true });
  const isTooLarge = (): boolean =>
    ['store.db', 'store.db-wal'].reduce((sum, name) => sum + (statOf(join(home, name))?.size ?? 0), 0) > keptBytes;
  try {
    const now = Date.now();
    const cutoff = new Date(now - keptHours * 3_600_000).toISOString();
    const listTimes = (): string[] => store.list().flatMap(({ parent, createdAt }) => (parent ? [] : createdAt));
    if (isTooLarge() || listTimes().some((time) => time < cutoff)) await removeBefore(cutoff);
    const oldestFirst = listTimes().sort();
    const stride = Math.ceil(oldestFirst.length / STEPS);
    for (let gone = 0; gone < oldestFirst.length && isTooLarge(); gone += stride) {
      await removeBefore(oldestFirst[gone + stride] ?? new Date(now).toISOString());
    }
  } finally {
    store.close();
  }
}
