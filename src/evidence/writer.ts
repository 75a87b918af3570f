import { attempt } from '../system/errors.ts';
import { sha256 } from '../system/sha256.ts';
import { textsOf } from './bundle/texts.ts';
import { canonicalJson, linkJson } from './canonical.ts';
import type { Database } from './database.ts';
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

/** An event that is not committed yet. `json` is its body. */
interface Draft {
  at: string;
  json: string;
  blobs: [hash: string, bytes: Buffer][];
}

const SOON_MS = 250;

/** Appends to one record. Everything passes through the redactor on its way in. */
export class RecordWriter<Body extends EventBody> {
  private readonly pending = new Map<string, Buffer>();
  private readonly listed = new Set<string>();
  private late = { revision: 0, secrets: new Set<string>() };
  private queue: Draft[] = [];
  private timer: NodeJS.Timeout | undefined;
  private readonly waiting: Set<{ id: string; flush(): void }>;

  /** It is among `waiting` while it holds events that are not committed. */
  constructor(
    readonly id: string,
    private readonly database: Database,
    private readonly redactor: Redactor,
    waiting: RecordWriter<Body>['waiting'],
  ) {
    this.waiting = waiting;
  }

  /** Gives the blob's hash. The blob is committed together with the next event. */
  put(content: Buffer | string): string {
    const bytes = this.redactor.bytes(typeof content === 'string' ? Buffer.from(content) : content, this.foundLate());
    const hash = sha256(bytes);
    if (!this.listed.has(hash)) this.pending.set(hash, bytes);
    return hash;
  }

  /** Gives the body as it is stored. A record that is already closed stays as it is. */
  append(raw: Body): Body {
    return this.commit([raw])[0] as Body;
  }

  /**
   * Like `append`, but commits a little later, together with the events that follow, which is several times cheaper.
   * A kill loses them, so it is only for a record that is worth nothing unless it is closed.
   */
  appendSoon(raw: Body): Body {
    const body = this.redactor.value(raw, this.foundLate());
    this.queue.push(...this.draft([body]));
    this.markListed();
    this.waiting.add(this);
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      // If this fails they stay queued, and the next commit reports the cause to someone who can act on it.
      attempt(() => this.flush());
    }, SOON_MS).unref();
    return body;
  }

  /** Commits what `appendSoon` was given. */
  flush(): void {
    if (this.queue.length > 0) this.commit([]);
  }

  /** Lets go of the record without ending it. */
  park(state: 'staged' | 'pending' = 'staged'): void {
    this.flush();
    this.database.run("UPDATE records SET state = ?, owner = NULL WHERE id = ? AND state = 'running'", state, this.id);
  }

  /** Ends the record, with its last events, in one step. A record that is already closed stays as it is. */
  close(state: ClosedEvent['state'], outcome: string | null = null, last: readonly Body[] = []): void {
    const closed: ClosedEvent = { type: 'closed', state };
    this.commit([...last, closed], () => this.database.run(CLOSE, state, outcome, this.id));
  }

  /**
   * The secrets that were found only after this record had stored them. To mask them from then on would hide nothing,
   * and would make equal lines, paths or ids unequal for the judge. Reports and exports mask them throughout.
   */
  private foundLate(): ReadonlySet<string> {
    const { revision } = this.redactor;
    if (revision === this.late.revision) return this.late.secrets;
    this.flush();
    const bodies = this.database.all<{ body: string }>(BODIES, this.id).map(({ body }) => JSON.parse(body));
    const blobs = this.database.all<{ bytes: Uint8Array }>(BLOBS, this.id).map(({ bytes }) => new Uint8Array(bytes));
    const secrets = this.redactor.foundIn(textsOf(bodies, [...blobs, ...this.pending.values()]));
    this.late = { revision, secrets };
    return secrets;
  }

  /** The pending blobs go with the first. */
  private draft(bodies: readonly EventBody[]): Draft[] {
    const at = new Date().toISOString();
    return bodies.map((body, index) => ({
      at,
      json: canonicalJson(body),
      blobs: index === 0 ? [...this.pending] : [],
    }));
  }

  private markListed(): void {
    for (const hash of this.pending.keys()) this.listed.add(hash);
    this.pending.clear();
  }

  /** Nothing is forgotten before the commit, so that one that failed can be tried again. */
  private commit(raws: readonly EventBody[], andThen?: () => void): EventBody[] {
    const late = raws.length > 0 ? this.foundLate() : undefined;
    const written = this.database.transaction(() => {
      const bodies = raws.map((raw) => this.redactor.value(raw, late));
      let last = this.database.one<Link>(LAST_LINK, this.id);
      if (!last) return bodies;
      for (const draft of [...this.queue, ...this.draft(bodies)]) last = this.insert(draft, last);
      andThen?.();
      return bodies;
    });
    if (raws.length > 0) this.markListed();
    this.queue = [];
    this.waiting.delete(this);
    return written;
  }

  private insert({ at, json, blobs }: Draft, last: Link): Link {
    for (const blob of blobs) this.database.run(PUT_BLOB, ...blob);
    const event = { seq: (last.seq ?? -1) + 1, at, blobs: blobs.map(([hash]) => hash) };
    const hash = sha256(linkJson(this.id, event, json, last.hash));
    const row = [this.id, event.seq, at, json, JSON.stringify(event.blobs), hash];
    this.database.run('INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, NULL)', ...row);
    return { seq: event.seq, hash };
  }
}
