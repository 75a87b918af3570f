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

export interface Digest<First, Last> extends Pick<RecordInfo, 'id' | 'parent' | 'createdAt' | 'outcome' | 'imported'> {
  first: First;
  last: Last | null;
  /** Those of `texts` that the last event holds, as it is stored. */
  found: string[];
}

interface DigestOptions {
  /** The ids of the records to read. Default: all. */
  only?: readonly string[] | undefined;
  texts?: readonly string[];
}

const SINCE = `SELECT events.rowid AS position, record, kind, parent, seq, at, body
  FROM events JOIN records ON id = record WHERE events.rowid > ? ORDER BY events.rowid LIMIT ?`;

const extract = (paths: readonly string[]): string => `json_extract(body, ${paths.map(() => '?').join(', ')})`;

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

  /** Two or more JSON paths of the first event of some records, by id. */
  openingValues<Values>(ids: readonly string[], paths: readonly string[]): Map<string, Values> {
    const sql = `SELECT json_group_array(json_array(record, ${extract(paths)})) AS text FROM events
      WHERE record IN (SELECT value FROM json_each(?)) AND seq = 0 AND json_valid(body)`;
    return new Map(this.rows<[string, Values]>(sql, ...paths, JSON.stringify(ids)));
  }

  /** A JSON path of each event of one type in some records, with the record's id. */
  eventValues<Value>(ids: readonly string[], type: string, path: string): [string, Value | null][] {
    const sql = `SELECT json_group_array(json_array(record, json_extract(body, ?))) AS text FROM events
      WHERE record IN (SELECT value FROM json_each(?)) AND iif(json_valid(body), json_extract(body, '$.type'), '') = ?`;
    return this.rows(sql, path, JSON.stringify(ids), type);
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
    { only, texts = [] }: DigestOptions = {},
  ): Digest<First, Last>[] {
    const [among, ...ids] = only ? ['AND id IN (SELECT value FROM json_each(?))', JSON.stringify(only)] : [''];
    const searches = texts.map(() => ', instr(body, ?)').join('');
    const sql = `SELECT json_group_array(json_array(id, parent, created_at, outcome, imported,
        json((SELECT ${extract(firstPaths)} FROM events WHERE record = id AND seq = 0 AND json_valid(body))),
        json((SELECT iif(json_valid(body), json_array(${extract(lastPaths)}${searches}), NULL) FROM events
          WHERE record = id ORDER BY seq DESC LIMIT 1 OFFSET 1)))) AS text
      FROM (SELECT * FROM records WHERE kind = ? AND state = 'finished' ${among} ORDER BY created_at, rowid)`;
    type Columns = [string, string | null, string, string | null, number, First, [Last, ...number[]] | null];
    return this.rows<Columns>(sql, ...firstPaths, ...lastPaths, ...texts, kind, ...ids)
      .map(([id, parent, createdAt, outcome, imported, first, end]) => ({
        id,
        parent,
        createdAt,
        outcome,
        imported: Boolean(imported),
        first,
        last: end?.[0] ?? null,
        found: texts.filter((_, at) => end?.[at + 1]),
      }))
      .filter(({ first }) => first !== null);
  }

  /** The query gives one text for all the rows, because the driver is slow to hand over each. */
  private rows<Row>(sql: string, ...parameters: string[]): Row[] {
    return JSON.parse(this.database.one<{ text: string }>(sql, ...parameters)?.text ?? '[]');
  }
}
