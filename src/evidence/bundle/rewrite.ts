import { sha256 } from '../../system/sha256.ts';
import { eventHash } from '../chain.ts';
import { MASK, TAGGED_MASKS } from '../masks.ts';
import type { Redactor } from '../redactor.ts';
import type { BundleEvent } from './format.ts';
import { homePatterns, type Identity, literal, namesNobody, userPatterns } from './identity.ts';
import type { Loaded } from './select.ts';
import { mapBlob, mapStrings } from './texts.ts';
import { maskOf, type Sensitive } from './withheld.ts';

/** Captured, so that splitting keeps them. */
const EARLIER_MASK = /(\[redacted(?:-[0-9a-f]{8})?\]|\[withheld-[a-z]+(?:-\d+)?\])/;

const HASH = /(?<![0-9a-f])[0-9a-f]{64}(?![0-9a-f])/g;

/**
 * Makes a masked copy of some records in which every hash holds. Whatever named a changed blob or event by its hash
 * names the copy instead. The old hashes are dropped, because a short name could be guessed from them.
 */
export class Rewriter {
  /** The copies, by their new hashes. */
  readonly blobs = new Map<string, Uint8Array>();
  private readonly originals: ReadonlyMap<string, Uint8Array>;
  private readonly places = new Map<string, { record: Loaded; seq: number }>();
  private readonly chains = new Map<string, BundleEvent[]>();
  private readonly changed = new Map<string, string>();
  private readonly renamed = new Map<string, string>();

  constructor(
    records: readonly Loaded[],
    blobs: ReadonlyMap<string, Uint8Array>,
    private readonly mask: (text: string) => string,
  ) {
    this.originals = blobs;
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

/** Replaces secrets, home paths and user names with masks, the same way wherever each one occurs. */
export class Masker {
  private readonly steps: ((text: string) => string)[];
  private readonly numbers = { secret: new Map<string, number>(), home: new Map<string, number>() };

  /** `secrets` are those that the rules found, and `known` knows the rest. The texts in `files` go whole. */
  constructor(
    secrets: readonly string[],
    known: Redactor,
    identity: Identity,
    private readonly files: ReadonlySet<string> = new Set(),
  ) {
    const longestFirst = secrets.toSorted((a, b) => b.length - a.length);
    const found = new RegExp(longestFirst.map(literal).join('|') || '(?!)', 'g');
    const home = (path: string): string => (namesNobody(path, identity) ? path : this.numbered('home', path));
    this.steps = [
      (text) => text.replace(found, (secret) => this.numbered('secret', secret)),
      (text) => known.text(text).replaceAll(MASK, maskOf('secret')),
      ...homePatterns(identity).map((pattern) => (text: string) => text.replace(pattern, home)),
      ...userPatterns(identity).map((pattern) => (text: string) => text.replace(pattern, maskOf('user'))),
    ];
  }

  text(text: string): string {
    // The byte order mark says how to read the mask.
    if (this.files.has(text)) return (text.startsWith('\ufeff') ? '\ufeff' : '') + this.numbered('secret', text);
    const masked = this.steps.reduce((result, step) => outsideMasks(result, step), text);
    // A tag would tell anyone with two bundles that they share a secret.
    return masked.replace(TAGGED_MASKS, (mask) => this.numbered('secret', mask));
  }

  private numbered(what: Exclude<Sensitive, 'user'>, value: string): string {
    const numbers = this.numbers[what];
    if (!numbers.has(value)) numbers.set(value, numbers.size + 1);
    return maskOf(what, numbers.get(value));
  }
}

function outsideMasks(text: string, step: (text: string) => string): string {
  const parts = text.split(EARLIER_MASK);
  // The bracket shows the step that the text goes on from a mask, and is not the start of a path.
  const after = (part: string): string => step(`]${part}`).slice(1);
  return parts.map((part, index) => (index === 0 ? step(part) : index % 2 === 0 ? after(part) : part)).join('');
}
