import * as z from 'zod';
import { CrashtestError } from '../system/errors.ts';
import { hasMask } from './bundle/withheld.ts';
import { isScrubbed } from './masks.ts';
import {
  CLOSED_STATES,
  type EventBody,
  type EventOf,
  type EventSource,
  type RecordSchema,
  type StoredEvent,
  type Zod,
} from './record.ts';

/** Named one by one, so that the rest of zod stays out of the build. */
const BUILDERS: Zod = {
  ...{ string: z.string, number: z.number, boolean: z.boolean, literal: z.literal, enum: z.enum, unknown: z.unknown },
  ...{ object: z.object, record: z.record, tuple: z.tuple, union: z.union, discriminatedUnion: z.discriminatedUnion },
};

const built = new Map<RecordSchema, Map<unknown, z.ZodType>>();

/** A record's events, checked against its kind's schema. They are the stored values, never the schema's copies. */
export function readStored<Schema extends RecordSchema>(
  source: EventSource,
  schema: Schema,
  id: string,
): StoredEvent<EventOf<Schema> & EventBody>[] {
  const events = source.events<EventOf<Schema> & EventBody>(id);
  const problem = source.wrote?.(id) ? undefined : findMalformed(schema, events);
  if (!problem) return events;
  throw new CrashtestError('record-damaged', `Record ${id} is not a valid ${schema.kind}: ${problem}.`, {
    next: 'If a newer Crashtest wrote it, upgrade. Otherwise run it again, or restore the store from a backup.',
  });
}

/** The same, without their times and hashes. */
export function readEvents<Schema extends RecordSchema>(
  source: EventSource,
  schema: Schema,
  id: string,
): EventOf<Schema>[] {
  return readStored(source, schema, id).map(({ body }) => body);
}

/** What is wrong with the first event that doesn't fit. Throws if one has a newer format. */
export function findMalformed(schema: RecordSchema, events: readonly { body: unknown }[]): string | undefined {
  const bodies = events.map(({ body }): { type?: unknown; format?: unknown } => body ?? {});
  for (const { format } of bodies) {
    if (typeof format !== 'number' || format <= schema.format) continue;
    throw new CrashtestError('record-too-new', `This ${schema.kind} has format ${format}, from a newer Crashtest.`, {
      next: 'Upgrade Crashtest to read it.',
    });
  }
  const types = built.get(schema) ?? build(schema);
  for (const [seq, body] of bodies.entries()) {
    const type = types.get(body.type);
    if (!type) return `event ${seq} has the unknown type ${JSON.stringify(body.type ?? null).slice(0, 60)}`;
    const issue = type.safeParse(body, { reportInput: true }).error?.issues.find(breaksShape);
    if (issue)
      return `event ${seq} (${body.type}) has a bad ${issue.path.join('.')}: ${issue.message.replace(/^Invalid \w+: /, '')}`;
  }
  return undefined;
}

function build(schema: RecordSchema): Map<unknown, z.ZodType> {
  const shapes = Object.entries({ ...schema.events(BUILDERS), closed: { state: z.enum(CLOSED_STATES) } });
  const types = new Map(shapes.map(([type, shape]) => [type, z.object(shape)]));
  built.set(schema, types);
  return types;
}

/** Limits on length and spelling are for input: a mask may since have replaced any text, even one of a fixed set. */
function breaksShape({ code, input }: z.core.$ZodIssue): boolean {
  const masked = typeof input === 'string' && (hasMask(input) || isScrubbed(input));
  return code === 'invalid_type' || ((code === 'invalid_value' || code === 'invalid_union') && !masked);
}
