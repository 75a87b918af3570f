import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt, CrashtestError, messageOf } from '../system/errors.ts';
import { removeTree, statOf } from '../system/files.ts';
import type { RecordInfo } from './record.ts';
import type { Store } from './store.ts';
import { RECORD_FOLDERS } from './store-file.ts';
import { type Family, type Needs, Survey } from './survey.ts';

export interface GcOptions {
  /** What was last active before this moment may go. ISO 8601, UTC. */
  cutoff: string;
  dryRun: boolean;
  /** One for each rig that has any. */
  needs: readonly ((store: Store) => Needs)[];
  /** Every family that began before the cutoff goes, unless it is running: no later use or mention keeps it. */
  strict?: boolean;
}

/** A family, by its topmost record. `records` counts them all. */
type Listed = Pick<RecordInfo, 'id' | 'kind' | 'title'> & { lastActive: string; records: number };

export interface Collected {
  home: string;
  removed: Listed[];
  /** Those that are old enough, and stay. */
  spared: (Listed & { reason: 'open' | 'needed' })[];
  /** How many records are left. */
  left: number;
  /** The files and folders that were removed, relative to `home`. */
  files: string[];
  /** By how much the store shrank. A dry run gives an estimate. */
  freedBytes: number;
}

/** The write lock is held for about this long at a time. The pause outlasts the longest nap of a writer that waits. */
const TURN_MS = 500;
const PAUSE_MS = 120;

/** Removes the families that are old and that nothing needs, with their blobs and files. It can be killed at any point. */
export async function collect(store: Store, { cutoff, dryRun, needs, strict }: GcOptions): Promise<Collected> {
  const { database, home } = store;
  const fileBytes = (): number => sum(['store.db', 'store.db-wal'].map((name) => sizeOf(join(home, name))));
  const before = fileBytes();
  const survey = new Survey(
    store,
    needs.map((of) => of(store)),
    strict,
  );
  const going = (): Family[] => survey.families(cutoff).filter(({ reason }) => !reason);
  const removed = dryRun ? going() : [];
  if (!dryRun) {
    // Newest first, so that what is left after a kill has all that it refers to.
    await inTurns(store, going, (family) => {
      for (const { id } of family.records.toReversed()) {
        database.run('DELETE FROM events WHERE record = ?', id);
        database.run('DELETE FROM records WHERE id = ?', id);
      }
      removed.push(family);
    });
  }
  // Listed before the records are: a record is made before its files, so one that is absent then is gone.
  const entries = [...RECORD_FOLDERS, 'uploads'].flatMap((folder) =>
    namesIn(join(home, folder)).map((name) => ({ folder, name, id: /^[0-9a-f]{16}\b/.exec(name)?.[0] })),
  );
  const families = survey.families(cutoff).filter(({ reason }) => reason || !dryRun);
  const left = families.flatMap(({ records }) => records);
  const named = survey.namesIn(left);
  const files = entries.flatMap(({ folder, name, id }) => {
    const fresh = folder === 'uploads' && (statOf(join(home, folder, name))?.mtimeMs ?? 0) >= Date.parse(cutoff);
    return id && !named.has(id) && !fresh ? `${folder}/${name}` : [];
  });
  let freedBytes = sum(files.map((file) => sizeOf(join(home, file))));
  if (dryRun) {
    const size = 'SELECT total(length(body) + length(blobs) + length(hash)) AS size FROM events WHERE record = ?';
    for (const { id } of removed.flatMap(({ records }) => records))
      freedBytes += database.one<{ size: number }>(size, id)?.size ?? 0;
    freedBytes += sum(survey.unusedBy(left).map(([, bytes]) => bytes));
  } else {
    for (const file of files) remove(join(home, file));
    // A writer commits a blob with the event that lists it, so under the lock no use of one can be unseen.
    const unused = () => survey.unusedBy(survey.families(cutoff).flatMap(({ records }) => records));
    await inTurns(store, unused, ([hash]) => {
      database.run('DELETE FROM blobs WHERE hash = ?', hash);
      survey.forget(hash);
    });
    for (let began = Date.now(); database.shrink(); ) {
      if (Date.now() - began < TURN_MS) continue;
      await sleep(PAUSE_MS);
      began = Date.now();
    }
    freedBytes += Math.max(before - fileBytes(), 0);
  }
  const spared = families.flatMap((family) =>
    family.reason === 'open' || family.reason === 'needed' ? { ...listed(family), reason: family.reason } : [],
  );
  return { home, removed: removed.map(listed), spared, left: left.length, files, freedBytes };
}

/** Works through a list that is made afresh under the write lock, and lets other processes write between turns. */
async function inTurns<T>(store: Store, list: () => T[], work: (item: T) => void): Promise<void> {
  const turn = (): boolean => {
    const items = list();
    const deadline = Date.now() + TURN_MS;
    return items.every((item) => {
      work(item);
      return Date.now() < deadline;
    });
  };
  while (!store.atOnce(turn)) await sleep(PAUSE_MS);
}

function listed({ records, lastActive }: Family): Listed {
  const [{ id, kind, title }] = records;
  return { id, kind, title, lastActive, records: records.length };
}

function remove(path: string): void {
  try {
    removeTree(path);
  } catch (cause) {
    throw new CrashtestError('gc-failed', `Could not remove this: ${messageOf(cause)}.`, {
      file: path,
      next: 'Remove it yourself, and run `crashtest gc` again.',
      cause,
    });
  }
}

const sum = (numbers: readonly number[]): number => numbers.reduce((total, each) => total + each, 0);

/** No link is followed. */
function namesIn(folder: string): string[] {
  return statOf(folder)?.isDirectory() ? (attempt(() => readdirSync(folder)) ?? []) : [];
}

function sizeOf(path: string): number {
  const stat = statOf(path);
  return stat?.isDirectory() ? sum(namesIn(path).map((name) => sizeOf(join(path, name)))) : (stat?.size ?? 0);
}
