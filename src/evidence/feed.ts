import type { Database } from './database.ts';
import type { EventBody, RecordInfo, RecordKind } from './record.ts';

export interface FeedEvent extends Pick<RecordInfo, 'kind' | 'parent'> {
  /** Its place among all the store's events. */
  position: number;
  record: string;
  seq: number;
  at: string;
  body: EventBody;
}

export interface Digest<First, Last> extends Pick<RecordInfo, 'id' | 'createdAt' | 'outcome' | 'imported'> {
  first: First;
  last: Last | null;
}

const SINCE = `SELECT events.rowid AS position, record, kind, parent, seq, at, body
  FROM events JOIN records ON id = record WHERE events.rowid > ? ORDER BY events.rowid LIMIT ?`;

/** Reads across records, for following and listing. It checks no hashes, so a result is read from its own record. */
export class Feed {
  constructor(private readonly database: Database) {}

  end(): number {
    return this.database.one<{ seq: number }>("SELECT seq FROM sqlite_sequence WHERE name = 'events'")?.seq ?? 0;
  }

  /** The first event of each record of a kind, in any state, newest first. */
  openings<Body>(kind: RecordKind): (Pick<RecordInfo, 'id' | 'parent'> & { body: Body })[] {
    const sql = `SELECT id, parent, body FROM records JOIN events ON record = id AND seq = 0
      WHERE kind = ? AND json_valid(body) ORDER BY created_at DESC, records.rowid DESC`;
    const rows = this.database.all<Pick<RecordInfo, 'id' | 'parent'> & { body: string }>(sql, kind);
    return rows.map((row) => ({ ...row, body: JSON.parse(row.body) }));
  }

  since(position: number, limit: number): FeedEvent[] {
    const rows = this.database.all<Omit<FeedEvent, 'body'> & { body: string }>(SINCE, position, limit);
    return rows.map((row) => ({ ...row, body: JSON.parse(row.body) }));
  }

  /** For each finished record of a kind, oldest first: the JSON paths of its first event, and of its last before closing. */
  digests<First, Last>(
    kind: RecordKind,
    firstPaths: readonly string[],
    lastPaths: readonly string[],
  ): Digest<First, Last>[] {
    const extract = (paths: readonly string[]): string => `json_extract(body, ${paths.map(() => '?').join(', ')})`;
    // One text for all the rows, because the driver is slow to hand over each.
    const sql = `SELECT json_group_array(json_object('id', id, 'createdAt', created_at, 'outcome', outcome, 'imported', imported,
        'first', json((SELECT ${extract(firstPaths)} FROM events WHERE record = id AND seq = 0 AND json_valid(body))),
        'last', json((SELECT iif(json_valid(body), ${extract(lastPaths)}, NULL) FROM events
          WHERE record = id ORDER BY seq DESC LIMIT 1 OFFSET 1)))) AS text
      FROM (SELECT * FROM records WHERE kind = ? AND state = 'finished' ORDER BY created_at, rowid)`;
    const text = this.database.one<{ text: string }>(sql, ...firstPaths, ...lastPaths, kind)?.text;
    const rows: Digest<First, Last>[] = JSON.parse(text ?? '[]');
    for (const row of rows) row.imported = Boolean(row.imported);
    return rows.filter(({ first }) => first !== null);
  }
}
