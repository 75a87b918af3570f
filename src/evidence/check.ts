import { CrashtestError, codeOf, messageOf } from '../system/errors.ts';
import type { Loaded } from './bundle/select.ts';
import type { Problem, RecordResult } from './bundle/verification.ts';
import { isDamage } from './database.ts';
import type { BlobReader, RecordInfo } from './record.ts';
import type { Store } from './store.ts';

type Older = Pick<RecordResult, 'id' | 'kind' | 'title' | 'outcome' | 'rulesVersion' | 'recorded'>;

export interface StoreCheck {
  status: 'verified' | 'failed';
  home: string;
  /** How many were checked. */
  checked: number;
  problems: Problem[];
  /** The records that older rules judged. */
  older: Older[];
}

interface Rechecked {
  problems: Problem[];
  older: Older | undefined;
}

/** Checks a family's records against their evidence. The verifiers are on a higher floor. */
export type Rechecker = (family: readonly Loaded[], blob: BlobReader) => Rechecked[];

/** The result for a file that is too damaged to open or to list. Any other error is thrown on. */
export function unreadableStore(home: string, error: unknown): StoreCheck {
  if (!(error instanceof CrashtestError) || !isDamage(error.cause)) throw error;
  const problems = [{ record: null, check: 'file', message: error.message }];
  return { status: 'failed', home, checked: 0, problems, older: [] };
}

/** Checks the file, every hash and link, and what each record says. Other processes may be writing meanwhile. */
export function checkStore(store: Store, recheck: Rechecker): StoreCheck {
  const problems: Problem[] = [];
  const attempt = (record: string | null, check: string, work: () => void): void => {
    try {
      work();
    } catch (error) {
      if (!(error instanceof CrashtestError) || codeOf(error) === 'record-too-new') throw error;
      problems.push({ record, check, message: messageOf(error) });
    }
  };
  const { database } = store;
  attempt(null, 'file', () => {
    const found = database.all<{ integrity_check: string }>('PRAGMA integrity_check(10)');
    for (const { integrity_check: message } of found)
      if (message !== 'ok') problems.push({ record: null, check: 'file', message: `SQLite finds damage: ${message}.` });
    const lost = `SELECT parent AS id FROM records WHERE parent NOT IN (SELECT id FROM records)
      UNION SELECT record FROM events WHERE record NOT IN (SELECT id FROM records)`;
    for (const { id } of database.all<{ id: string }>(lost))
      problems.push({ record: id, check: 'link', message: 'It is missing, though its events or children are here.' });
  });
  let checked = 0;
  const rechecked: Rechecked[] = [];
  for (const { id } of store.list().filter(({ parent }) => parent === null)) {
    database.snapshot(() => {
      // `gc` may have removed it since it was listed.
      if (!database.one('SELECT 1 FROM records WHERE id = ?', id)) return;
      const infos: RecordInfo[] = [store.find(id)];
      const family: Loaded[] = [];
      // The loop also visits what it adds.
      for (const info of infos) {
        infos.push(...store.children(info.id));
        attempt(info.id, 'chain', () => family.push({ ...info, events: store.events(info.id) }));
      }
      checked += infos.length;
      if (family.length === infos.length) rechecked.push(...recheck(family, store.blob));
    });
  }
  problems.push(...rechecked.flatMap((each) => each.problems));
  const status = problems.length > 0 ? 'failed' : 'verified';
  return { status, home: store.home, checked, problems, older: rechecked.flatMap(({ older }) => older ?? []) };
}
