import { z } from 'zod';
import { attempt } from '../../system/errors.ts';
import { fromBase64, portableJsonHash, toBase64, utf8 } from '../portable.ts';
import type { RecordState } from '../record.ts';
import { envelopeSchema } from '../signing/envelope.ts';
import { decodeExactly } from '../text.ts';

export const BUNDLE_FORMAT = 'crashtest-bundle';
export const BUNDLE_VERSION = 1;

/** A bundle is read as one string, and JavaScript's longest is twice this. */
export const MAX_BUNDLE_BYTES = 256 * 1024 * 1024;

export const CLOSED_STATES: readonly string[] = ['finished', 'cancelled', 'interrupted'];
const STATES = [...CLOSED_STATES, 'running', 'staged', 'pending'];

const id = z.string().regex(/^[0-9a-f]{16}$/, 'expected a record id');
const hash = z.string().regex(/^[0-9a-f]{64}$/, 'expected a SHA-256');
const count = z.int().nonnegative();

const eventSchema = z.strictObject({
  seq: count,
  at: z.iso.datetime(),
  body: z.looseObject({ type: z.string() }),
  blobs: z.array(hash),
  hash,
});

const recordSchema = z.strictObject({
  id,
  kind: z.string().regex(/^[a-z][a-z-]{0,39}$/, 'expected a kind of record'),
  parent: id.nullable(),
  state: z.custom<RecordState>((state) => STATES.includes(state as string), `expected one of ${STATES.join(', ')}`),
  createdAt: z.iso.datetime(),
  title: z.string(),
  outcome: z
    .string()
    .regex(/^[\w -]{1,80}$/, 'expected an outcome')
    .nullable(),
  /** Children that the bundle doesn't hold. */
  leftOut: z.array(id),
  events: z.array(eventSchema),
  /** Covers the fields above, with the last event's hash standing for the events. */
  hash,
});

/** Text stays readable, so that a person can look through a bundle before sending it. */
const blobSchema = z.union([z.strictObject({ text: z.string() }), z.strictObject({ base64: z.string() })]);

const withheldSchema = z.strictObject({
  record: id,
  where: z.string(),
  what: z.enum(['secret', 'home', 'user']),
  count,
});

export const bundleSchema = z.strictObject({
  format: z.literal(BUNDLE_FORMAT),
  version: z.literal(BUNDLE_VERSION),
  /** The version of Crashtest that wrote it. */
  madeBy: z.string(),
  /** The record that was exported. */
  subject: id,
  /** Parents come before their children. */
  records: z.array(recordSchema).min(1),
  blobs: z.record(hash, blobSchema),
  withheld: z.array(withheldSchema),
  /** The checks that come out differently without what was withheld. */
  notRecomputable: z.array(z.strictObject({ record: id, check: z.string() })),
  /** Covers everything above. */
  digest: hash,
  signature: envelopeSchema.optional(),
});

export type Bundle = z.infer<typeof bundleSchema>;
export type BundleRecord = z.infer<typeof recordSchema>;
export type BundleEvent = z.infer<typeof eventSchema>;
export type BundleBlob = z.infer<typeof blobSchema>;
export type Withheld = z.infer<typeof withheldSchema>;

export const headOf = ({ events }: Pick<BundleRecord, 'events'>): string | null => events.at(-1)?.hash ?? null;

export function recordHash(record: Omit<BundleRecord, 'hash'>): string {
  const { id, kind, parent, state, createdAt, title, outcome, leftOut } = record;
  return portableJsonHash({ id, kind, parent, state, createdAt, title, outcome, leftOut, head: headOf(record) });
}

/** Blobs are covered through the events that list them. */
export function digestOf(bundle: Omit<Bundle, 'digest'>): string {
  const { format, version, madeBy, subject, withheld, notRecomputable } = bundle;
  const records = bundle.records.map((record) => record.hash);
  return portableJsonHash({ format, version, madeBy, subject, records, withheld, notRecomputable });
}

export function packBlob(bytes: Uint8Array): BundleBlob {
  const text = bytes.includes(0) ? undefined : attempt(() => decodeExactly(bytes, { fatal: true }));
  return text === undefined ? { base64: toBase64(bytes) } : { text };
}

/** Undefined unless the base64 is spelled exactly as `packBlob` spells it, so that no character is free to change. */
export function unpackBlob(blob: BundleBlob): Uint8Array | undefined {
  if ('text' in blob) return utf8(blob.text);
  const bytes = attempt(() => fromBase64(blob.base64));
  return bytes && toBase64(bytes) === blob.base64 ? bytes : undefined;
}
