import { sha256 } from '../system/sha256.ts';
import { eventHash } from './chain.ts';
import type { Database } from './database.ts';
import { canonicalJson } from './hashing.ts';
import type { ClosedEvent, EventBody } from './record.ts';
import type { Redactor } from './redactor.ts';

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

  append(body: Body): void {
    this.database.transaction(() => this.insert(body));
  }

  /** Ends the record, with its last events, in one step. A record that is already closed stays as it is. */
  close(state: ClosedEvent['state'], outcome: string | null = null, last: readonly Body[] = []): void {
    this.database.transaction(() => {
      const open = this.database.all("SELECT 1 FROM records WHERE id = ? AND state = 'running'", this.id);
      if (open.length === 0) return;
      for (const body of [...last, { type: 'closed', state }]) this.insert(body);
      this.database.run(
        'UPDATE records SET state = ?, outcome = ?, owner = NULL WHERE id = ?',
        state,
        outcome,
        this.id,
      );
    });
  }

  private insert(raw: EventBody): void {
    const [last] = this.database.all<{ seq: number; hash: string }>(
      'SELECT seq, hash FROM events WHERE record = ? ORDER BY seq DESC LIMIT 1',
      this.id,
    );
    const blobs = [...this.pending.keys()];
    const event = { seq: (last?.seq ?? -1) + 1, at: new Date().toISOString(), body: this.redactor.value(raw), blobs };
    for (const [hash, bytes] of this.pending)
      this.database.run('INSERT OR IGNORE INTO blobs VALUES (?, ?)', hash, bytes);
    const row = [event.seq, event.at, canonicalJson(event.body), JSON.stringify(blobs)];
    const hash = eventHash(this.id, event, last?.hash ?? null);
    this.database.run('INSERT INTO events VALUES (?, ?, ?, ?, ?, ?)', this.id, ...row, hash);
    for (const blob of blobs) this.committed.add(blob);
    this.pending.clear();
  }
}
