import type * as zod from 'zod';

/** Add a kind here, and the compiler names each table that needs a line for it. */
export type RecordKind =
  | ('match' | 'trial' | 'triggers' | 'diagnosis' | 'repair' | 'apply' | 'contract' | 'reading')
  | 'audit'
  | ('smoke' | 'retirement' | 'screening')
  | ('fix' | 'fix-patch')
  | ('journey-plan' | 'journey' | 'journey-review' | 'journey-export' | 'journey-demo');

type Builder = 'string' | 'number' | 'boolean' | 'literal' | 'enum' | 'unknown';

/** Schemas are given these when a record is first checked, so that starting a command neither loads zod nor builds them. */
export type Zod = Pick<typeof zod, Builder | 'object' | 'record' | 'tuple' | 'union' | 'discriminatedUnion'>;

export interface RecordSchema {
  kind: RecordKind;
  /** The newest `format` that its events may have. */
  format: number;
  /** The fields of each type of event. Every kind also has `closed`. */
  events(z: Zod): Record<string, zod.ZodRawShape>;
}

type Tagged<Shapes extends Record<string, zod.ZodRawShape>> = {
  [Type in keyof Shapes & string]: zod.infer<zod.ZodObject<{ type: zod.ZodLiteral<Type> } & Shapes[Type]>>;
}[keyof Shapes & string];

/** The union of the events that a function of schemas describes. */
export type EventsOf<Events extends RecordSchema['events']> = Tagged<ReturnType<Events>>;

export type EventOf<Schema extends RecordSchema> = EventsOf<Schema['events']> | ClosedEvent;

/** The type that a function's schema describes. */
export type Infer<Build extends (z: Zod) => zod.ZodType> = zod.infer<ReturnType<Build>>;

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

/** A kind's entry in a table. A record that a newer Crashtest wrote may be of a kind that has none. */
export function lookUpKind<Table extends Record<RecordKind, unknown>>(
  table: Table,
  kind: string,
): Table[RecordKind] | undefined {
  return Object.hasOwn(table, kind) ? table[kind as RecordKind] : undefined;
}
