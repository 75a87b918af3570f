import { sha256 } from '../system/sha256.ts';
import { textsOf } from './bundle/texts.ts';
import { eventHash } from './chain.ts';
import type { Database } from './database.ts';
import { canonicalJson } from './hashing.ts';
import type { ClosedEvent, EventBody } from './record.ts';
import type { Redactor } from './redactor.ts';

/** A damaged blob is replaced, or it would spoil every later record with the same content. */
const PUT_BLOB =
  'INSERT INTO blobs VALUES (?, ?) ON CONFLICT DO UPDATE SET bytes = excluded.bytes WHERE bytes <> excluded.bytes';

/** No row for a record that isn't running, and nulls for one with no events yet. */
const LAST_LINK = `SELECT seq, hash FROM records LEFT JOIN events ON record = id
  AND seq = (SELECT max(seq) FROM events WHERE record = id) WHERE id = ? AND state = 'running'`;

const CLOSE = 'UPDATE records SET state = ?, outcome = ?, owner = NULL WHERE id = ?';

const BODIES = 'SELECT body FROM events WHERE record = ?';
const BLOBS = `SELECT bytes FROM blobs WHERE hash IN
  (SELECT value FROM events, json_each(events.blobs) WHERE record = ?)`;

interface Link {
  seq: number | null;
  hash: string | null;
}

/** Appends to one record. Everything passes through the redactor on its way in. */
export class RecordWriter<Body extends EventBody> {
  readonly id: string;
  private readonly database: Database;
  private readonly redactor: Redactor;
  private readonly pending = new Map<string, Buffer>();
  private readonly committed = new Set<string>();
  private late = { revision: 0, secrets: new Set<string>() };

  constructor(id: string, database: Database, redactor: Redactor) {
    this.id = id;
    this.database = database;
    this.redactor = redactor;
  }

  /** Gives the blob's hash. The blob is committed together with the next event. */
  put(content: Buffer | string): string {
    const bytes = this.redactor.bytes(typeof content === 'string' ? Buffer.from(content) : content, this.foundLate());
    const hash = sha256(bytes);
    if (!this.committed.has(hash)) this.pending.set(hash, bytes);
    return hash;
  }

  /** Gives the body as it is stored. A record that is already closed stays as it is. */
  append(raw: Body): Body {
    return this.write([raw])[0] as Body;
  }

  /** Lets go of the record without ending it. */
  park(state: 'staged' | 'pending' = 'staged'): void {
    this.database.run("UPDATE records SET state = ?, owner = NULL WHERE id = ? AND state = 'running'", state, this.id);
  }

  /** Ends the record, with its last events, in one step. A record that is already closed stays as it is. */
  close(state: ClosedEvent['state'], outcome: string | null = null, last: readonly Body[] = []): void {
    const closed: ClosedEvent = { type: 'closed', state };
    this.write([...last, closed], () => this.database.run(CLOSE, state, outcome, this.id));
  }

  /**
   * The secrets that were found only after this record had stored them. To mask them from then on would hide nothing,
   * and would make equal lines, paths or ids unequal for the judge. Reports and exports mask them throughout.
   */
  private foundLate(): ReadonlySet<string> {
    const { revision } = this.redactor;
    if (revision === this.late.revision) return this.late.secrets;
    const bodies = this.database.all<{ body: string }>(BODIES, this.id).map(({ body }) => JSON.parse(body));
    const blobs = this.database.all<{ bytes: Uint8Array }>(BLOBS, this.id).map(({ bytes }) => new Uint8Array(bytes));
    const secrets = this.redactor.foundIn(textsOf(bodies, [...blobs, ...this.pending.values()]));
    this.late = { revision, secrets };
    return secrets;
  }

  /** Blobs stay pending until the commit, so that a write that failed can be tried again. */
  private write(raws: readonly EventBody[], andThen?: () => void): EventBody[] {
    const written = this.database.transaction(() => {
      const bodies = raws.map((raw) => this.redactor.value(raw, this.foundLate()));
      let last = this.database.one<Link>(LAST_LINK, this.id);
      if (!last) return bodies;
      for (const [hash, bytes] of this.pending) this.database.run(PUT_BLOB, hash, bytes);
      for (const [index, body] of bodies.entries()) {
        last = this.insert(body, index === 0 ? [...this.pending.keys()] : [], last);
      }
      andThen?.();
      return bodies;
    });
    for (const hash of this.pending.keys()) this.committed.add(hash);
    this.pending.clear();
    return written;
  }

  private insert(body: EventBody, blobs: string[], last: Link): Link {
    const event = { seq: (last.seq ?? -1) + 1, at: new Date().toISOString(), body, blobs };
    const row = [event.seq, event.at, canonicalJson(body), JSON.stringify(blobs)];
    const hash = eventHash(this.id, event, last.hash);
    this.database.run('INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, NULL)', this.id, ...row, hash);
    return { seq: event.seq, hash };
  }
}
