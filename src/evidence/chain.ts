import { sha256 } from '../system/sha256.ts';
import { linkOf } from './canonical.ts';
import { hashJson } from './hashing.ts';
import { type BlobReader, type ClosedEvent, isClosed, type RecordState, type StoredEvent } from './record.ts';

export function eventHash(record: string, event: Omit<StoredEvent, 'hash'>, previous: string | null): string {
  return hashJson(linkOf(record, event, previous));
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

/** A chain that lost its last events still holds, so a closed record must end with the event that closed it. */
export function findCut(state: RecordState, events: readonly StoredEvent[]): string | undefined {
  const last = events.at(-1)?.body as Partial<ClosedEvent> | undefined;
  if (!isClosed(state) || (last?.type === 'closed' && last.state === state)) return undefined;
  return `the event that closed it as ${state} is missing`;
}
