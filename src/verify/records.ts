import { type Bundle, unpackBlob } from '../evidence/bundle/format.ts';
import type { EventBody, RecordInfo, RecordKind, Records, StoredEvent } from '../evidence/record.ts';
import { CrashtestError } from '../system/errors.ts';

/** A bundle, to be read like a store. Verify it first. */
export function recordsOf({ records, blobs }: Bundle): Records {
  const infos = records.map(
    ({ events, hash, leftOut, ...info }): RecordInfo => ({ ...info, kind: info.kind as RecordKind, imported: true }),
  );
  const places = new Map(records.map(({ id }, index) => [id, index]));
  return {
    find(id) {
      const info = infos[places.get(id) ?? -1];
      if (info) return info;
      throw new CrashtestError('unknown-record', 'The bundle does not hold this record.', {
        next: 'Ask for an export of its match.',
      });
    },
    children: (id) => infos.filter(({ parent }) => parent === id),
    events: <Body extends EventBody>(id: string) =>
      (records[places.get(id) ?? -1]?.events ?? []) as unknown as StoredEvent<Body>[],
    blob: (hash) => (Object.hasOwn(blobs, hash) && blobs[hash] ? unpackBlob(blobs[hash]) : undefined),
  };
}
