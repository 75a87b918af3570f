import { randomBytes } from 'node:crypto';
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { attempt, CrashtestError, codeOf } from '../system/errors.ts';
import { removeTree } from '../system/files.ts';
import { currentOwner, hasEnded } from '../system/owner.ts';
import type { Bundle } from './bundle/format.ts';
import { type Arrival, importBundles } from './bundle/import.ts';
import { findBreak, findCut } from './chain.ts';
import { Database } from './database.ts';
import { Feed } from './feed.ts';
import type { BlobReader, EventBody, RecordInfo, RecordKind, ReopenedEvent, StoredEvent } from './record.ts';
import { Redactor } from './redactor.ts';
import { RecordWriter } from './writer.ts';

const INFO = 'SELECT id, kind, state, parent, created_at AS createdAt, title, outcome, imported FROM records';

/** One text for all the rows, because the driver is slow to hand over each. Only for rows known to be whole. */
const EVENTS_AS_JSON = `SELECT group_concat('{"seq":' || seq || ',"at":"' || at || '","body":' || body
  || ',"blobs":' || blobs || ',"hash":"' || hash || '"}') AS list FROM (SELECT * FROM events WHERE record = ? ORDER BY seq)`;

export function defaultHome(): string {
  return resolve(process.env.CRASHTEST_HOME || envPaths('crashtest', { suffix: '' }).data);
}

export const publicDemoHome = (): string => resolve(defaultHome(), 'public-demo');

/** Damaged JSON is kept as text, which then fails the hash check like any other change. */
function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return json;
  }
}

/** The evidence store. Any number of processes may have it open. */
export class Store {
  readonly redactor = Redactor.forEnvironment(process.env, () => readMaskKey(this.home, !this.database.writeBar));
  readonly feed: Feed;
  /** For this folder's own modules. */
  readonly database: Database;
  private readonly waiting = new Set<{ id: string; flush(): void }>();
  private readonly owner = currentOwner();
  /** The records that were created here since SQLite's `data_version` was last seen to change. */
  private own = { version: 0, ids: new Set<string>() };

  /** Opening also tidies up after processes that were killed. */
  constructor(readonly home: string = defaultHome()) {
    this.database = new Database(home);
    this.feed = new Feed(this.database);
    this.recover();
    this.database.seal();
  }

  create<Body extends EventBody>(kind: RecordKind, title: string, parent: string | null = null): RecordWriter<Body> {
    const id = randomBytes(8).toString('hex');
    const row = [id, kind, parent, new Date().toISOString(), this.redactor.text(title), this.owner];
    try {
      this.database.run("INSERT INTO records VALUES (?, ?, ?, 'running', ?, ?, NULL, ?, 0)", ...row);
    } catch (error) {
      // `gc` may just have removed the parent.
      if (parent) this.find(parent);
      throw error;
    }
    this.ownIds().add(id);
    return this.writer(id);
  }

  /** An empty stand-in for a running record of another store, so that records here can be its children. */
  standIn({ id, kind, createdAt }: Pick<RecordInfo, 'id' | 'kind' | 'createdAt'>): void {
    this.database.run("INSERT INTO records VALUES (?, ?, NULL, 'running', ?, '', NULL, NULL, 1)", id, kind, createdAt);
  }

  /** Takes over a staged or pending record. Of several processes that try at once, only one gets it. */
  resume<Body extends EventBody>(id: string): RecordWriter<Body> | undefined {
    let taken = false;
    this.database.transaction(() => {
      taken = this.infos("WHERE id = ? AND state IN ('staged', 'pending') AND NOT imported", id).length > 0;
      if (taken) this.database.run("UPDATE records SET state = 'running', owner = ? WHERE id = ?", this.owner, id);
    });
    return taken ? this.writer(id) : undefined;
  }

  /** Takes over a closed record, to add to it. Of several processes that try at once, only one gets it. */
  reopen<Body extends EventBody>(id: string): RecordWriter<Body | ReopenedEvent> | undefined {
    return this.database.transaction(() => {
      const closed = "WHERE id = ? AND state IN ('finished', 'cancelled', 'interrupted') AND NOT imported";
      if (this.infos(closed, id).length === 0) return undefined;
      this.database.run("UPDATE records SET state = 'running', outcome = NULL, owner = ? WHERE id = ?", this.owner, id);
      const writer = this.writer<Body | ReopenedEvent>(id);
      writer.append({ type: 'reopened' });
      return writer;
    });
  }

  /** Commits all that `write` stores, or none of it. One commit is much cheaper than several. */
  atOnce<T>(write: () => T): T {
    // Otherwise a rollback could take another record's waiting events with it.
    this.flush();
    return this.database.transaction(write);
  }

  /** Adds the records of bundles that have been verified: all of them, or none. */
  import(bundles: readonly Bundle[]): Arrival[] {
    return importBundles(this.database, bundles);
  }

  /** Newest first. */
  list(): RecordInfo[] {
    return this.infos('ORDER BY rowid DESC');
  }

  /** Oldest first. */
  children(id: string): RecordInfo[] {
    return this.infos('WHERE parent = ? ORDER BY rowid', id);
  }

  /** The one record whose id starts with `prefix`. */
  find(prefix: string): RecordInfo {
    const start = prefix.trim().toLowerCase();
    const [found, ...others] = /^[0-9a-f]+$/.test(start)
      ? this.infos('WHERE id >= ? AND id < ? LIMIT 5', start, `${start}g`)
      : [];
    if (!found) {
      throw new CrashtestError('unknown-record', `No record in ${this.home} has the id "${prefix}".`, {
        next: 'Run `crashtest list` to see the ids.',
      });
    }
    if (others.length === 0) return found;
    const ids = [found, ...others].map((record) => record.id).join(', ');
    throw new CrashtestError('ambiguous-id', `Several records have an id that starts with "${prefix}": ${ids}.`, {
      next: 'Give more of the id.',
    });
  }

  /** A record's events. Throws if a hash or a link doesn't hold. */
  events<Body extends EventBody>(id: string): StoredEvent<Body>[] {
    this.flush(id);
    const own = this.own.ids.has(id) && this.database.one<{ list: string | null }>(EVENTS_AS_JSON, id);
    // Asked after the read, so that the answer covers it.
    if (own && this.wrote(id)) return JSON.parse(`[${own.list ?? ''}]`);
    // The state is read first: another process may close the record between the two queries.
    const info = this.database.one<Pick<RecordInfo, 'state'>>('SELECT state FROM records WHERE id = ?', id);
    const events = this.database
      .all<{ seq: number; at: string; body: string; blobs: string; hash: string }>(
        'SELECT seq, at, body, blobs, hash FROM events WHERE record = ? ORDER BY seq',
        id,
      )
      .map((row) => ({ ...row, body: parsed(row.body) as Body, blobs: [parsed(row.blobs)].flat().map(String) }));
    const broken = findBreak(id, events, this.blob) ?? findCut(info?.state ?? 'running', events);
    if (!broken) return events;
    // What `gc` removed while it was being read is gone, not damaged.
    this.find(id);
    throw new CrashtestError('record-damaged', `Record ${id} can't be trusted: ${broken}.`, {
      next: 'Run it again, or restore the store from a backup.',
    });
  }

  /** Whether this store wrote all of a record, and no other connection has committed since. */
  wrote(id: string): boolean {
    return this.own.ids.has(id) && this.ownIds().has(id);
  }

  readonly blob: BlobReader = (hash) => {
    const row = this.database.one<{ bytes: Uint8Array }>('SELECT bytes FROM blobs WHERE hash = ?', hash);
    if (row || this.waiting.size === 0) return row && new Uint8Array(row.bytes);
    this.flush();
    return this.blob(hash);
  };

  /** Notes a scratch folder, so that a later process removes it if this one is killed. */
  lease(path: string): void {
    this.database.run('INSERT INTO leases VALUES (?, ?)', path, this.owner);
  }

  /** Removes a leased folder. One that resists stays leased, for a later try. */
  release(path: string): void {
    try {
      removeTree(path);
    } catch {
      return;
    }
    this.database.run('DELETE FROM leases WHERE path = ?', path);
  }

  close(): void {
    try {
      this.flush();
    } finally {
      this.database.close();
    }
  }

  /** A commit by any other connection may have changed them, so they are then checked like anyone's. */
  private ownIds(): Set<string> {
    const version = this.database.one<{ data_version: number }>('PRAGMA data_version')?.data_version ?? Number.NaN;
    if (version !== this.own.version) this.own = { version, ids: new Set() };
    return this.own.ids;
  }

  private writer<Body extends EventBody>(id: string): RecordWriter<Body> {
    return new RecordWriter(id, this.database, this.redactor, this.waiting);
  }

  private flush(id?: string): void {
    for (const writer of this.waiting) if (id === undefined || writer.id === id) writer.flush();
  }

  private infos(clauses: string, ...parameters: string[]): RecordInfo[] {
    const rows = this.database.all<RecordInfo>(`${INFO} ${clauses}`, ...parameters);
    return rows.map((row) => ({ ...row, imported: Boolean(row.imported) }));
  }

  /** Marks the records of killed processes as interrupted, and clears their folders. */
  recover(): void {
    type Owned = { name: string; owner: string };
    const orphans = (sql: string): Owned[] => this.database.all<Owned>(sql).filter(({ owner }) => hasEnded(owner));
    const running = "SELECT id AS name, owner FROM records WHERE state = 'running' AND NOT imported";
    if (orphans(running).length > 0) {
      // Asked again under the lock: another process may have closed a record and resumed it since.
      this.atOnce(() => {
        for (const { name } of orphans(running)) this.writer(name).close('interrupted');
      });
    }
    // The folders of a read-only store are for its owner to clear.
    if (this.database.writeBar) return;
    for (const { name } of orphans('SELECT path AS name, owner FROM leases')) this.release(name);
  }
}

/** The key that gives a secret the same mask in every process of one store, and lets nobody guess it from the mask. */
function readMaskKey(home: string, writable: boolean): Buffer {
  const file = join(home, 'mask.key');
  if (!writable) return attempt(() => readFileSync(file)) ?? randomBytes(32);
  if (existsSync(file)) return readFileSync(file);
  const [key, draft] = [randomBytes(32), `${file}.${process.pid}`];
  try {
    writeFileSync(draft, key, { mode: 0o600 });
    // Unlike a rename, this fails if another process was first.
    linkSync(draft, file);
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return readFileSync(file);
    // A store that can't be written to is only being read, and any key will do for that.
  } finally {
    rmSync(draft, { force: true });
  }
  return key;
}
