import { closeSync, existsSync, mkdirSync, openSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type Libsql from 'libsql';
import { hasNoRoom } from '../system/disk.ts';
import { CrashtestError, codeOf, messageOf } from '../system/errors.ts';

// Importing a CommonJS package makes Node start a parser for its exports, which slows every command's start.
const Connection = createRequire(import.meta.url)('libsql') as typeof Libsql;

/** Step n takes a store from version n to n + 1. Released steps never change. */
const MIGRATIONS = [
  `CREATE TABLE records (
     id TEXT PRIMARY KEY, kind TEXT NOT NULL, parent TEXT REFERENCES records, state TEXT NOT NULL,
     created_at TEXT NOT NULL, title TEXT NOT NULL, outcome TEXT, owner TEXT, imported INTEGER NOT NULL DEFAULT 0);
   CREATE INDEX records_by_parent ON records (parent);
   CREATE INDEX records_running ON records (owner) WHERE state = 'running';
   CREATE TABLE events (
     record TEXT NOT NULL REFERENCES records, seq INTEGER NOT NULL, at TEXT NOT NULL, body TEXT NOT NULL,
     blobs TEXT NOT NULL, hash TEXT NOT NULL, PRIMARY KEY (record, seq));
   CREATE TRIGGER events_are_append_only BEFORE UPDATE ON events
     BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;
   CREATE TABLE blobs (hash TEXT PRIMARY KEY, bytes BLOB NOT NULL);
   CREATE TABLE leases (path TEXT PRIMARY KEY, owner TEXT NOT NULL);`,
  // Followers resume from a position, so none may be used again or renumbered once `gc` has removed events.
  `ALTER TABLE events RENAME TO old_events;
   CREATE TABLE events (
     record TEXT NOT NULL REFERENCES records, seq INTEGER NOT NULL, at TEXT NOT NULL, body TEXT NOT NULL,
     blobs TEXT NOT NULL, hash TEXT NOT NULL, position INTEGER PRIMARY KEY AUTOINCREMENT, UNIQUE (record, seq));
   INSERT INTO events SELECT *, rowid FROM old_events;
   DROP TABLE old_events;
   CREATE TRIGGER events_are_append_only BEFORE UPDATE ON events
     BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;`,
];

const BUSY_MS = 30_000;

const SHRINKABLE = 'PRAGMA auto_vacuum = INCREMENTAL';

/** Few enough to fit on a disk that is nearly full. */
const SHRINK_PAGES = 512;

type Parameter = string | number | Buffer | null;

/** Whether SQLite threw this because of what the file holds. */
export const isDamage = (error: unknown): boolean => /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error) ?? '');

/** The one SQLite boundary. */
export class Database {
  private readonly file: string;
  private readonly connection: Libsql.Database;
  private readonly statements = new Map<string, Libsql.Statement<unknown[]>>();

  constructor(home: string) {
    this.file = join(home, 'store.db');
    this.connection = this.explained(() => {
      mkdirSync(home, { recursive: true, mode: 0o700 });
      // SQLite gives its side files the mode of this one. Closing an existing file would drop this process's locks.
      if (!existsSync(this.file)) closeSync(openSync(this.file, 'a', 0o600));
      return new Connection(this.file, { timeout: BUSY_MS });
    });
    this.explained(() => this.prepareSchema());
  }

  all<Row>(sql: string, ...parameters: Parameter[]): Row[] {
    return this.explained(() => this.statement(sql).all(parameters) as Row[]);
  }

  /** The first row, much more cheaply than `all`. It has one key more than was selected: `_metadata`. */
  one<Row>(sql: string, ...parameters: Parameter[]): Row | undefined {
    return this.explained(() => this.statement(sql).get(parameters) as Row | undefined);
  }

  run(sql: string, ...parameters: Parameter[]): void {
    this.explained(() => this.statement(sql).run(parameters));
  }

  /** Takes the write lock first, so that two processes queue instead of one failing half way. An inner one joins in. */
  transaction<T>(work: () => T): T {
    return this.within('BEGIN IMMEDIATE', work);
  }

  /** Reads the store as it is at one moment, and keeps nobody waiting. */
  snapshot<T>(read: () => T): T {
    return this.within('BEGIN', read);
  }

  /** Gives some free pages back to the disk, and says whether more are left. */
  shrink(): boolean {
    const pragma = (name: string): number => this.all<Record<string, number>>(`PRAGMA ${name}`)[0]?.[name] ?? 0;
    // A store from before format 2 must be rewritten once, which takes as much room again as what it keeps.
    if (pragma('auto_vacuum') === 0) this.explained(() => this.connection.exec(`${SHRINKABLE}; VACUUM`));
    else this.transaction(() => this.all(`PRAGMA incremental_vacuum(${SHRINK_PAGES})`));
    // Waiting for a long reader would block every writer. What it holds up is moved by a later checkpoint.
    this.all('PRAGMA busy_timeout = 200');
    this.all('PRAGMA wal_checkpoint(TRUNCATE)');
    this.all(`PRAGMA busy_timeout = ${BUSY_MS}`);
    return pragma('freelist_count') > 0;
  }

  private within<T>(begin: string, work: () => T): T {
    return this.explained(() => {
      if (this.connection.inTransaction) return work();
      this.run(begin);
      try {
        const result = work();
        this.run('COMMIT');
        return result;
      } catch (error) {
        if (this.connection.inTransaction) this.connection.exec('ROLLBACK');
        throw error;
      }
    });
  }

  close(): void {
    this.connection.close();
  }

  private prepareSchema(): void {
    const version = this.version();
    this.useWriteAheadLog(version === 0);
    this.connection.exec('PRAGMA synchronous = NORMAL');
    if (version === MIGRATIONS.length) return;
    this.transaction(() => {
      for (const step of MIGRATIONS.slice(this.version())) this.connection.exec(step);
      this.connection.exec(`PRAGMA user_version = ${MIGRATIONS.length}`);
    });
  }

  private version(): number {
    const version = this.all<{ user_version: number }>('PRAGMA user_version')[0]?.user_version ?? 0;
    if (version <= MIGRATIONS.length) return version;
    throw new CrashtestError('store-too-new', `This store has format ${version}, from a newer Crashtest.`, {
      file: this.file,
      next: 'Upgrade Crashtest, or point CRASHTEST_HOME at another folder.',
    });
  }

  /** SQLite doesn't wait for the lock that this needs, and several processes may be creating the store at once. */
  private useWriteAheadLog(isNew: boolean): void {
    for (const deadline = Date.now() + BUSY_MS; ; ) {
      try {
        if (isNew) this.connection.exec(SHRINKABLE);
        this.connection.exec('PRAGMA journal_mode = WAL');
        return;
      } catch (error) {
        if (!codeOf(error)?.startsWith('SQLITE_BUSY') || Date.now() > deadline) throw error;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5 + Math.random() * 20);
      }
    }
  }

  private statement(sql: string): Libsql.Statement<unknown[]> {
    const statement = this.statements.get(sql) ?? this.connection.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }

  private explained<T>(work: () => T): T {
    try {
      return work();
    } catch (cause) {
      if (cause instanceof CrashtestError) throw cause;
      const full = hasNoRoom(dirname(this.file));
      const reason = full ? 'its disk is full' : messageOf(cause);
      throw new CrashtestError('store-failed', `Could not use the store: ${reason}.`, {
        file: this.file,
        next: full
          ? 'What it holds is safe. Free a few megabytes, after which `crashtest gc` can free more.'
          : isDamage(cause)
            ? 'Restore it from a backup, or point CRASHTEST_HOME at another folder.'
            : 'Check that the disk has room and the file is yours, or point CRASHTEST_HOME at another folder.',
        cause,
      });
    }
  }
}
