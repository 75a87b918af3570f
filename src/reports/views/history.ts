import { isOlder } from '../../arena/judge/rejudge.ts';
import type { RecordInfo } from '../../evidence/record.ts';
import type { Store } from '../../evidence/store.ts';

const PAGE = 25;

export interface Listed extends RecordInfo {
  /** Its outcome is the one that older rules recorded. Today's may be another. */
  olderRules?: true;
}

export interface History {
  page: number;
  pages: number;
  total: number;
  records: Listed[];
}

/** Every record, newest first. Nothing is judged again. */
export function listRecords(store: Store): Listed[] {
  const records = store.list();
  const older = new Set(
    store.feed
      .digests<unknown, [string, number | null]>('trial', ['$.type', '$.format'], ['$.type', '$.rulesVersion'])
      .flatMap(({ id, last }) => (last?.[0] !== 'verdict' || isOlder(last[1] ?? 1) ? id : [])),
  );
  // A match goes by its trials, and a repair by its rematch. Children are listed before their parents.
  const kinds = new Map(records.map(({ id, kind }) => [id, kind]));
  for (const { id, kind, parent } of records) {
    if (parent && older.has(id) && (kind === 'trial' || (kind === 'match' && kinds.get(parent) === 'repair')))
      older.add(parent);
  }
  return records.map((record) => (older.has(record.id) && record.outcome ? { ...record, olderRules: true } : record));
}

/** Matches, repairs and the like. A search also finds the trials inside them, and every word of it must be found. */
export function searchHistory(all: readonly Listed[], search = '', wanted = 1): History {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const found = all.filter(({ id, kind, parent, state, outcome, title, createdAt }) => {
    if (words.length === 0) return parent === null || kind === 'repair';
    const text = [id, kind, state, outcome, title, createdAt.slice(0, 10)].join(' ').toLowerCase();
    return words.every((word) => text.includes(word));
  });
  const pages = Math.max(Math.ceil(found.length / PAGE), 1);
  const page = Math.min(wanted, pages);
  return { page, pages, total: found.length, records: found.slice((page - 1) * PAGE, page * PAGE) };
}
