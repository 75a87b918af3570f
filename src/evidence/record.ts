import type { RecordKind } from './kinds.ts';

export const CLOSED_STATES = ['finished', 'cancelled', 'interrupted'] as const;

/** A `staged` or `pending` record is open, but belongs to no process until one resumes it. */
export type RecordState = 'running' | 'staged' | 'pending' | ClosedEvent['state'];

export const isClosed = (state: RecordState): boolean => CLOSED_STATES.some((closed) => closed === state);

/** What every event has. Each rig defines its own union on top. */
export interface EventBody {
  type: string;
}

/** The last event of every record. */
export interface ClosedEvent {
  type: 'closed';
  state: (typeof CLOSED_STATES)[number];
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
  /** One from a newer Crashtest may be none of these, so look it up with `lookUpKind`. */
  kind: RecordKind;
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

export interface EventSource {
  /** Only their hashes have been checked. `readEvents` also checks them against a kind's schema. */
  events<Body extends EventBody>(id: string): StoredEvent<Body>[];
  /** Whether this very object wrote all of the record, and nothing can have changed it since. */
  wrote?(id: string): boolean;
}

/** What reading results needs. A store gives it, and so does a verified bundle. */
export interface Records extends EventSource {
  find(id: string): RecordInfo;
  /** Oldest first. */
  children(id: string): RecordInfo[];
  blob: BlobReader;
}

export function allOf<Event extends EventBody, Type extends Event['type']>(
  events: readonly Event[],
  type: Type,
): Extract<Event, { type: Type }>[] {
  return events.filter((event): event is Extract<Event, { type: Type }> => event.type === type);
}

export function lastOf<Event extends EventBody, Type extends Event['type']>(
  events: readonly Event[],
  type: Type,
): Extract<Event, { type: Type }> | undefined {
  return allOf(events, type).at(-1);
}
