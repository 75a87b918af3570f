/** A `staged` or `pending` record is open, but belongs to no process until one resumes it. */
export type RecordState = 'running' | 'staged' | 'pending' | 'finished' | 'cancelled' | 'interrupted';

/** What every event has. Each rig defines its own union on top. */
export interface EventBody {
  type: string;
}

/** The last event of every record. */
export interface ClosedEvent {
  type: 'closed';
  state: Exclude<RecordState, 'running' | 'staged' | 'pending'>;
}

/** The only event that may follow a `closed` one. The record then runs again, until it is closed again. */
export interface ReopenedEvent {
  type: 'reopened';
}

export interface StoredEvent<Body extends EventBody = EventBody> {
  /** Counted from 0. */
  seq: number;
  /** ISO 8601, UTC. */
  at: string;
  body: Body;
  /** The blobs that were committed with this event. */
  blobs: string[];
  /** Covers the record's id, the fields above and the previous event's hash. */
  hash: string;
}

export interface RecordInfo {
  id: string;
  kind: string;
  state: RecordState;
  parent: string | null;
  createdAt: string;
  /** For listings only. The events are the truth. */
  title: string;
  outcome: string | null;
  /** It came from a bundle. Someone else may have written it, so nothing in it is ever run or resumed. */
  imported: boolean;
}

/** Reads a blob by its SHA-256. */
export type BlobReader = (hash: string) => Uint8Array | undefined;

/** What reading results needs. A store gives it, and so does a verified bundle. */
export interface Records {
  find(id: string): RecordInfo;
  /** Oldest first. */
  children(id: string): RecordInfo[];
  events<Body extends EventBody>(id: string): StoredEvent<Body>[];
  blob: BlobReader;
}
