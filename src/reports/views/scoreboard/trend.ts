import type { ApplyEvent } from '../../../arena/repair/record.ts';
import type { Store } from '../../../evidence/store.ts';
import { grouped } from '../../../stats/grouped.ts';
import type { Entry } from './entries.ts';
import type { Score } from './score.ts';

/** The trials of one snapshot that had the same settings. */
export interface Run {
  settings: string[];
  lastAt: string;
  /** One for each player. */
  scores: (Score | null)[];
}

export interface TrendSnapshot extends Omit<Run, 'settings'> {
  hash: string;
  firstAt: string;
  /** A repair's patched copy, which was not applied to the user's files. */
  fork: boolean;
  /** The latest is last, and `scores` are its own. */
  runs: Run[];
}

/** A `confirm`, and a rematch's round for the original, play a stored copy that the user may have left behind. */
const isReplay = ({ confirms, rematch }: Entry): boolean => (rematch ? rematch.round === 'original' : confirms);

/** Groups in the order of their last members. */
const groupByLast = (entries: readonly Entry[], key: (entry: Entry) => string): Entry[][] =>
  grouped(entries.toReversed(), key)
    .map((same) => same.toReversed())
    .reverse();

/** A skill's snapshots, in the order that they were last run. */
export function listTrend(
  store: Store,
  entries: readonly Entry[],
  score: (entries: readonly Entry[]) => Run['scores'],
): TrendSnapshot[] {
  const applied = new Set(
    store.feed.openings<ApplyEvent>('apply').map(({ body }) => 'patchHash' in body && body.patchHash),
  );
  const places = new Map(entries.flatMap((entry, at) => (isReplay(entry) ? [] : [[entry.snapshot, at] as const])));
  const placeOf = ({ hash }: TrendSnapshot): number => places.get(hash) ?? -1;
  return grouped(entries, ({ snapshot }) => snapshot)
    .map((same): TrendSnapshot => {
      const runs = groupByLast(same, ({ runSettings }) => JSON.stringify(runSettings)).map((alike) => ({
        settings: alike[0]?.runSettings ?? [],
        lastAt: alike.at(-1)?.createdAt ?? '',
        scores: score(alike),
      }));
      const rematch = same.findLast((entry) => !isReplay(entry))?.rematch;
      const { lastAt, scores } = runs.at(-1) as Run;
      const fork = Boolean(rematch && !applied.has(rematch.patchHash));
      return { hash: same[0].snapshot, firstAt: same[0].createdAt, lastAt, fork, scores, runs };
    })
    .sort((a, b) => placeOf(a) - placeOf(b));
}
