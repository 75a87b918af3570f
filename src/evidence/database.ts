import { mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type Libsql from 'libsql';
import { hasNoRoom } from '../system/disk.ts';
import { CrashtestError, codeOf, messageOf } from '../system/errors.ts';
import { MIGRATIONS } from './migrations.ts';
import { copyAtRest, createIfNew, damage, findWriteBar, PAGE_BYTES, sizeOf } from './store-file.ts';

// Importing a CommonJS package makes Node start a parser for its exports, which slows every command's start.
const Connection = createRequire(import.meta.url)('libsql') as typeof Libsql;

const BUSY_MS = 30_000;

const SHRINKABLE = 'PRAGMA auto_vacuum = INCREMENTAL';

/** Few enough to fit on a disk that is nearly full. */
const SHRINK_PAGES = 512;

const ELSEWHERE = 'point CRASHTEST_HOME at another folder.';
const RESTORE = `Restore it from a backup. To start afresh, move its whole folder away, or ${ELSEWHERE}`;

type Parameter = string | number | Buffer | null;

/** Whether SQLite threw this because of what the file holds. */
export const isDamage = (error: unknown): boolean => /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error) ?? '');

/** The one SQLite boundary. */
export class Database {
  private readonly file: string;
  private readonly connection: Libsql.Database;
  private readonly statements = new Map<string, Libsql.Statement<unknown[]>>();

  /** Why the store is read-only, if it is. A private copy is then read, which can be migrated and take in the log. */
  readonly writeBar: string | undefined;

  constructor(home: string) {
    const file = join(home, 'store.db');
    this.file = file;
    this.explained(() => createIfNew(file, writeSchema));
    this.writeBar = findWriteBar(file);
    const folder = this.writeBar && this.copying(() => mkdtempSync(join(tmpdir(), 'crashtest-store-')));
    try {
      const path = folder ? join(folder, 'store.db') : file;
      if (folder) this.copying(() => copyWhole(file, path));
      this.connection = this.explained(() => {
        refuseCut(path);
        return new Connection(path, { timeout: BUSY_MS });
      });
      this.explained(() => this.prepareSchema());
    } finally {
      // The open file stays readable, and not even a kill leaves it behind from here on.
      if (folder) rmSync(folder, { recursive: true, force: true });
    }
  }

  /** From now on a read-only store's copy refuses every write, which would be lost. */
  seal(): void {
    if (this.writeBar) this.connection.exec('PRAGMA query_only = ON');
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
    if (version === 0) throw damage('the file holds no store');
    if (this.writeBar) this.connection.exec('PRAGMA journal_mode = MEMORY');
    else this.useWriteAheadLog();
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

  /** SQLite doesn't wait for the lock that this needs, and several processes may be opening a new store at once. */
  private useWriteAheadLog(): void {
    for (const deadline = Date.now() + BUSY_MS; ; ) {
      try {
        this.connection.exec('PRAGMA journal_mode = WAL');
        return;
      } catch (error) {
        if (!codeOf(error)?.startsWith('SQLITE_BUSY') || Date.now() > deadline) throw error;
        pause();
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
      throw this.failure(cause, ...this.explain(cause));
    }
  }

  private explain(cause: unknown): [reason: string, next: string] {
    if (isDamage(cause)) return [messageOf(cause), RESTORE];
    if (this.writeBar && codeOf(cause)?.startsWith('SQLITE_READONLY')) {
      return [`this command must write to it, and ${this.writeBar}`, `It can still be read. To write, ${ELSEWHERE}`];
    }
    if (!this.writeBar && hasNoRoom(dirname(this.file))) {
      return [
        'its disk is full',
        'What it holds is safe. Free a few megabytes, after which `crashtest gc` can free more.',
      ];
    }
    return [messageOf(cause), `Check that the disk has room and the file is yours, or ${ELSEWHERE}`];
  }

  private failure(cause: unknown, reason: string, next: string): CrashtestError {
    return new CrashtestError('store-failed', `Could not use the store: ${reason}.`, { file: this.file, next, cause });
  }

  private copying<T>(work: () => T): T {
    try {
      return work();
    } catch (cause) {
      const next = 'Check that you may read its files, and that TMPDIR names a folder with room for them.';
      throw this.failure(cause, `it is read-only, and could not be copied for reading (${messageOf(cause)})`, next);
    }
  }
}

function pause(): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5 + Math.random() * 20);
}

function copyWhole(file: string, copy: string): void {
  for (const deadline = Date.now() + BUSY_MS; !copyAtRest(file, copy); pause())
    if (Date.now() > deadline) throw new Error('another process keeps changing it');
}

/** A prepared statement would keep the file open after `close`, so `sql` gives no rows. */
function execute(name: string, sql: string): void {
  const connection = new Connection(name, { timeout: BUSY_MS });
  try {
    connection.exec(sql);
  } finally {
    connection.close();
  }
}

function writeSchema(draft: string): void {
  const steps = [...MIGRATIONS, `PRAGMA user_version = ${MIGRATIONS.length}`].join(';');
  execute(draft, `PRAGMA journal_mode = MEMORY; ${SHRINKABLE}; BEGIN; ${steps}; COMMIT`);
}

/** SQLite takes an empty file for a new one and deletes its log. It misses a cut in the last page, or behind a log. */
function refuseCut(file: string): void {
  const [logged, size] = [sizeOf(`${file}-wal`) > 0, sizeOf(file)];
  const ragged = size % PAGE_BYTES !== 0;
  if (size < PAGE_BYTES || (ragged && !logged)) throw damage(`the file is cut short, at ${size} bytes, or is no store`);
  if (!logged) return;
  const { href } = pathToFileURL(file);
  try {
    execute(`${href}?immutable=1`, 'SELECT 1 FROM sqlite_schema LIMIT 0');
    if (!ragged) return;
  } catch (error) {
    if (!isDamage(error)) throw error;
  }
  // The file alone is short, as it also is during a checkpoint. The log then has the rest.
  const connection = new Connection(`${href}?mode=ro`, { timeout: BUSY_MS });
  try {
    const [row] = connection.prepare('PRAGMA quick_check(1)').all() as { quick_check: string }[];
    if (row?.quick_check !== 'ok') throw damage(`the file is cut short, at ${size} bytes, or damaged`);
  } finally {
    connection.close();
  }
}
