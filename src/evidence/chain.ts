import { sha256 } from '../system/sha256.ts';
import { hashJson } from './hashing.ts';
import type { BlobReader, StoredEvent } from './record.ts';

export function eventHash(record: string, event: Omit<StoredEvent, 'hash'>, previous: string | null): string {
  return hashJson({ record, seq: event.seq, at: event.at, body: event.body, blobs: event.blobs, previous });
}

/** The first thing wrong with a record's hashes, or undefined when every link and blob holds. */
export function findBreak(record: string, events: readonly StoredEvent[], blob: BlobReader): string | undefined {
  for (const [seq, event] of events.entries()) {
    if (event.seq !== seq) return `event ${seq} is missing`;
    if (event.hash !== eventHash(record, event, events[seq - 1]?.hash ?? null)) return `event ${seq} was altered`;
    for (const hash of event.blobs) {
      const bytes = blob(hash);
      if (!bytes) return `blob ${hash} is missing`;
      if (sha256(bytes) !== hash) return `blob ${hash} was altered`;
    }
  }
  return undefined;
}
