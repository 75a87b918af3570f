import canonicalize from 'canonicalize';
import type { StoredEvent } from './record.ts';

// The package is CommonJS but is typed as if it had a default export.
const serialise = canonicalize as unknown as (value: unknown) => string;

/** RFC 8785 JSON: the same value always gives the same bytes. */
export function canonicalJson(value: unknown): string {
  return serialise(value);
}

/** What an event's hash covers. */
export function linkOf(record: string, event: Omit<StoredEvent, 'hash'>, previous: string | null): unknown {
  return { record, seq: event.seq, at: event.at, body: event.body, blobs: event.blobs, previous };
}

/** The canonical JSON of `linkOf`, from that of the body, which then need not be serialised again. */
export function linkJson(
  record: string,
  event: Pick<StoredEvent, 'seq' | 'at' | 'blobs'>,
  body: string,
  previous: string | null,
): string {
  const before = JSON.stringify({ at: event.at, blobs: event.blobs }).slice(0, -1);
  return `${before},"body":${body},${JSON.stringify({ previous, record, seq: event.seq }).slice(1)}`;
}
