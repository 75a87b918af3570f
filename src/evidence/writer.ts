import { sha256 } from '../system/sha256.ts';
import { eventHash } from './chain.ts';
import type { Database } from './database.ts';
import { canonicalJson } from './hashing.ts';
import type { ClosedEvent, EventBody } from './record.ts';
import type { Redactor } from './redactor.ts';

/** A damaged blob is replaced, or it would spoil every later record with the same content. */
const PUT_BLOB =
  'INSERT INTO blobs VALUES (?, ?) ON CONFLICT DO UPDATE SET bytes = excluded.bytes WHERE bytes <> excluded.bytes';

/** Appends to one record. Everything passes through the redactor on its way in. */
export class RecordWriter<Body extends EventBody> {
  readonly id: string;
  private readonly database: Database;
  private readonly redactor: Redactor;
  private readonly pending = new Map<string, Buffer>();
  private readonly committed = new Set<string>();

  constructor(id: string, database: Database, redactor: Redactor) {
    this.id = id;
    this.database = database;
    this.redactor = redactor;
  }

  /** Gives the blob's hash. The blob is committed together with the next event. */
  put(content: Buffer | string): string {
    const bytes = this.redactor.bytes(typeof content === 'string' ? Buffer.from(content) : content);
    const hash = sha256(bytes);
    if (!this.committed.has(hash)) this.pending.set(hash, bytes);
    return hash;
  }

  /** A record that is already closed stays as it is. */
  append(body: Body): void {
    this.whileOpen(() => this.insert(body, this.pending));
  }

  /** Lets go of the record without ending it. */
  park(): void {
    this.database.run("UPDATE records SET state = 'staged', owner = NULL WHERE id = ? AND state = 'running'", this.id);
  }

  /** Ends the record, with its last events, in one step. A record that is already closed stays as it is. */
  close(state: ClosedEvent['state'], outcome: string | null = null, last: readonly Body[] = []): void {
    this.whileOpen(() => {
      const bodies = [...last, { type: 'closed', state }];
      for (const [index, body] of bodies.entries()) this.insert(body, index === 0 ? this.pending : new Map());
      this.database.run(
        'UPDATE records SET state = ?, outcome = ?, owner = NULL WHERE id = ?',
        state,
        outcome,
        this.id,
      );
    });
  }

  /** Blobs stay pending until the commit, so that a write that failed can be tried again. */
  private whileOpen(write: () => void): void {
    this.database.transaction(() => {
      if (this.database.all("SELECT 1 FROM records WHERE id = ? AND state = 'running'", this.id).length > 0) write();
    });
    for (const hash of this.pending.keys()) this.committed.add(hash);
    this.pending.clear();
  }

  private insert(raw: EventBody, contents: ReadonlyMap<string, Buffer>): void {
    const [last] = this.database.all<{ seq: number; hash: string }>(
      'SELECT seq, hash FROM events WHERE record = ? ORDER BY seq DESC LIMIT 1',
      this.id,
    );
    const blobs = [...contents.keys()];
    const event = { seq: (last?.seq ?? -1) + 1, at: new Date().toISOString(), body: this.redactor.value(raw), blobs };
    for (const [hash, bytes] of contents) this.database.run(PUT_BLOB, hash, bytes);
    const row = [event.seq, event.at, canonicalJson(event.body), JSON.stringify(blobs)];
    const hash = eventHash(this.id, event, last?.hash ?? null);
    this.database.run('INSERT INTO events VALUES (?, ?, ?, ?, ?, ?)', this.id, ...row, hash);
  }
}
