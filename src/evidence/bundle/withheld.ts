import type { BlobReader } from '../record.ts';
import { decode } from '../text.ts';
import type { BundleRecord, Withheld } from './format.ts';

export type Sensitive = Withheld['what'];

const MASKS = /\[withheld-(secret|home|user)(?:-\d+)?\]/g;

/** Different values get different numbers, so that what was unequal stays unequal for the judge. */
export const maskOf = (what: Sensitive, number?: number): string => `[withheld-${what}${number ? `-${number}` : ''}]`;

export const hasMask = (text: string): boolean => text.search(MASKS) >= 0;

/** Where the masks are. It is worked out from the evidence, so a bundle can't list what isn't there. */
export function listWithheld(records: readonly BundleRecord[], blob: BlobReader): Withheld[] {
  const inBlobs = new Map<string, [Sensitive, number][]>();
  const inBlob = (hash: string): [Sensitive, number][] => {
    const found = inBlobs.get(hash) ?? countMasks(decode(blob(hash)));
    inBlobs.set(hash, found);
    return found;
  };
  return records.flatMap(({ id, title, events }) => {
    const at = (where: string, found: [Sensitive, number][]): Withheld[] =>
      found.map(([what, count]) => ({ record: id, where, what, count }));
    return [
      ...at('title', countMasks(title)),
      ...events.flatMap(({ seq, body }) => at(`event ${seq}`, countMasks(JSON.stringify(body)))),
      ...[...new Set(events.flatMap(({ blobs }) => blobs))].flatMap((hash) => at(`blob ${hash}`, inBlob(hash))),
    ];
  });
}

function countMasks(text: string): [Sensitive, number][] {
  const counts = new Map<Sensitive, number>();
  for (const [, what] of text.matchAll(MASKS)) counts.set(what as Sensitive, (counts.get(what as Sensitive) ?? 0) + 1);
  return [...counts].sort();
}
