import { sha256 } from '../../system/sha256.ts';
import { eventHash } from '../chain.ts';
import type { BundleEvent } from './format.ts';
import type { Loaded } from './select.ts';
import { mapBlob, mapStrings } from './texts.ts';

const HASH = /(?<![0-9a-f])[0-9a-f]{64}(?![0-9a-f])/g;

/**
 * Makes a masked copy of some records in which every hash holds. Whatever named a changed blob or event by its hash
 * names the copy instead. The old hashes are dropped, because a short name could be guessed from them.
 */
export class Rewriter {
  /** The copies, by their new hashes. */
  readonly blobs = new Map<string, Uint8Array>();
  private readonly originals: ReadonlyMap<string, Uint8Array>;
  private readonly mask: (text: string) => string;
  private readonly places = new Map<string, { record: Loaded; seq: number }>();
  private readonly chains = new Map<string, BundleEvent[]>();
  private readonly changed = new Map<string, string>();
  private readonly renamed = new Map<string, string>();

  constructor(records: readonly Loaded[], blobs: ReadonlyMap<string, Uint8Array>, mask: (text: string) => string) {
    this.originals = blobs;
    this.mask = mask;
    for (const record of records) for (const { hash, seq } of record.events) this.places.set(hash, { record, seq });
  }

  readonly text = (text: string): string => {
    const result = this.changed.get(text) ?? this.mask(text).replace(HASH, this.rename);
    this.changed.set(text, result);
    return result;
  };

  /** A record's first `count` events. They are made on demand, as a match names the end of a later record. */
  events(record: Loaded, count = record.events.length): BundleEvent[] {
    const chain = this.chains.get(record.id) ?? [];
    this.chains.set(record.id, chain);
    for (const { seq, at, body, blobs } of record.events.slice(chain.length, count)) {
      const event = { seq, at, body: mapStrings({ ...body }, this.text), blobs: blobs.map(this.rename) };
      chain.push({ ...event, hash: eventHash(record.id, event, chain.at(-1)?.hash ?? null) });
    }
    return chain;
  }

  /** Nothing can hold its own hash, so this recursion ends. */
  private readonly rename = (hash: string): string => {
    const place = this.places.get(hash);
    if (place) return this.events(place.record, place.seq + 1)[place.seq]?.hash ?? hash;
    const original = this.originals.get(hash);
    if (original && !this.renamed.has(hash)) {
      const copy = mapBlob(original, this.text);
      const name = sha256(copy);
      this.renamed.set(hash, name);
      this.blobs.set(name, copy);
    }
    return this.renamed.get(hash) ?? hash;
  };
}
