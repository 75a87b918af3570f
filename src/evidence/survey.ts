import { isClosed, type RecordInfo } from './record.ts';
import type { Store } from './store.ts';

/** What a rig's records need beyond their families and what their events name. */
export interface Needs {
  /** Records that stay at any age. */
  held: string[];
  /** `[name, id]`: the record `id` stays while a record that stays has, or mentions, that id or hash. */
  links: [name: string, id: string][];
}

/** A record with no parent, and all that descends from it. It stays or goes as one. */
export interface Family {
  /** Parents come first. */
  records: [RecordInfo, ...RecordInfo[]];
  /** When anything last happened in it. */
  lastActive: string;
  /** Why it stays, if it does. */
  reason?: 'recent' | 'open' | 'needed';
}

const NAME = /(?<![0-9a-f])(?:[0-9a-f]{64}|[0-9a-f]{16})(?![0-9a-f])/g;
const BATCH = 200;

const byLastActive = (a: Family, b: Family): number => b.lastActive.localeCompare(a.lastActive);

/** Which records mention which ids and blobs. It is read without the write lock, and then brought up to date under it. */
export class Survey {
  /** Only the blobs that were there at the start can go. */
  private readonly blobs: Map<string, number>;
  private readonly held: ReadonlySet<string>;
  private readonly links = new Map<string, string[]>();
  private readonly seen = new Map<string, { at: string; names: Set<string> }>();
  private position = 0;

  constructor(
    private readonly store: Store,
    needs: readonly Needs[],
    private readonly strict = false,
  ) {
    const blobs = store.database.all<{ hash: string; size: number }>('SELECT hash, length(bytes) AS size FROM blobs');
    this.blobs = new Map(blobs.map(({ hash, size }) => [hash, size]));
    this.held = new Set(needs.flatMap(({ held }) => held));
    for (const [name, id] of needs.flatMap(({ links }) => links)) {
      this.links.set(name, this.links.get(name) ?? []);
      this.links.get(name)?.push(id);
    }
    this.catchUp();
  }

  /** Every family as it stands now, the most recently active first. */
  families(cutoff: string): Family[] {
    this.catchUp();
    const familyOf = new Map<string, Family>();
    for (const record of this.store.list().reverse()) {
      const known = familyOf.get(record.parent ?? '');
      const family: Family = known ?? { records: [record], lastActive: '' };
      known?.records.push(record);
      familyOf.set(record.id, family);
      for (const at of [record.createdAt, this.seen.get(record.id)?.at ?? ''])
        if (at > family.lastActive) family.lastActive = at;
    }
    const families = [...new Set(familyOf.values())];
    if (this.strict) {
      for (const family of families) {
        if (family.records[0].createdAt >= cutoff) family.reason = 'recent';
        else if (family.records.some(({ state }) => state === 'running')) family.reason = 'open';
      }
      return families.sort(byLastActive);
    }
    for (const family of families) {
      if (family.lastActive >= cutoff) family.reason = 'recent';
      else if (family.records.some(({ state, imported }) => !imported && !isClosed(state))) family.reason = 'open';
      else if (family.records.some(({ id }) => this.held.has(id))) family.reason = 'needed';
    }
    const staying = families.filter(({ reason }) => reason);
    // The loop also visits what it adds.
    for (const { records } of staying) {
      for (const name of this.namesIn(records)) {
        for (const id of [name, ...(this.links.get(name) ?? [])]) {
          const needed = familyOf.get(id);
          if (!needed || needed.reason) continue;
          needed.reason = 'needed';
          staying.push(needed);
        }
      }
    }
    return families.sort(byLastActive);
  }

  /** The ids and hashes that these records have or mention. */
  namesIn(records: readonly RecordInfo[]): Set<string> {
    const names = new Set<string>();
    for (const { id } of records) for (const name of [id, ...(this.seen.get(id)?.names ?? [])]) names.add(name);
    return names;
  }

  /** The blobs that none of these records lists or names, with their sizes. */
  unusedBy(records: readonly RecordInfo[]): [hash: string, size: number][] {
    const used = this.namesIn(records);
    return [...this.blobs].filter(([hash]) => !used.has(hash));
  }

  forget(hash: string): void {
    this.blobs.delete(hash);
  }

  /** The text is searched, not parsed, so a damaged record or one of an unknown kind keeps its blobs too. */
  private catchUp(): void {
    type Row = { position: number; record: string; at: string; text: string };
    const sql = 'SELECT position, record, at, blobs || body AS text FROM events WHERE position > ? ORDER BY 1 LIMIT ?';
    for (let rows: Row[] | undefined; rows?.length !== 0; ) {
      rows = this.store.database.all<Row>(sql, this.position, BATCH);
      for (const { position, record, at, text } of rows) {
        const names = this.seen.get(record)?.names ?? new Set<string>();
        for (const [name] of text.matchAll(NAME)) {
          // A match is a slice that would keep its whole event in memory, so it is copied.
          if (name.length === 16 || this.blobs.has(name) || this.links.has(name))
            names.add(Buffer.from(name).toString());
        }
        this.seen.set(record, { at, names });
        this.position = position;
      }
    }
  }
}
