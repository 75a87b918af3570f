import type * as zod from 'zod';
import type { ClosedEvent } from './record.ts';

/** Add a kind here, and the compiler names each table that needs a line for it. */
export type RecordKind =
  | ('match' | 'trial' | 'triggers' | 'diagnosis' | 'repair' | 'apply' | 'contract')
  | 'audit'
  | ('smoke' | 'retirement' | 'screening')
  | ('fix' | 'fix-patch')
  | ('journey-plan' | 'journey' | 'journey-review' | 'journey-export' | 'journey-demo');

/** A kind's entry in a table. A record that a newer Crashtest wrote may be of a kind that has none. */
export function lookUpKind<Table extends Record<RecordKind, unknown>>(
  table: Table,
  kind: string,
): Table[RecordKind] | undefined {
  return Object.hasOwn(table, kind) ? table[kind as RecordKind] : undefined;
}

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
