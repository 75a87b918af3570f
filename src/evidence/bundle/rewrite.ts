import { lintSource } from '@secretlint/core';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { sha256 } from '../../system/sha256.ts';
import { eventHash } from '../chain.ts';
import { isScrubbed, MASK, TAGGED_MASKS } from '../masks.ts';
import type { Redactor } from '../redactor.ts';
import { MIN_SECRET_LENGTH, readable } from '../secret-values.ts';
import type { BundleEvent } from './format.ts';
import { homePatterns, type Identity, literal, namesNobody, userPatterns } from './identity.ts';
import type { Loaded } from './select.ts';
import { mapBlob, mapStrings } from './texts.ts';
import { hasMask, maskOf, type Sensitive } from './withheld.ts';

/** A `secretlint-disable` comment in an agent's output must not switch the scan off. */
const SCANNERS = rules
  .filter(({ meta }) => !meta.id.endsWith('filter-comments'))
  .map((rule) => ({ id: rule.meta.id, rule, options: { enableIDScanRule: true } }));

/** What the rule set misses: short keys and keys in a diff, other providers' `sk-` keys, and tokens in headers. */
const EXTRA = [
  /-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:[\s+>#-]{1,20}[A-Za-z\d+/=]{16,})+/g,
  /(?<![\w-])sk-(?=[\w-]{0,40}[A-Za-z\d]{20})(?=[\w-]{0,60}\d)[\w-]{20,}/g,
  /(?<=\bAuthorization["']?: ?["']?(?:Bearer|Basic|token) )(?=[\w.+/=-]{0,60}\d)[\w.+/=-]{20,}/gi,
  /(?<![\w-])eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,}/g,
];

/** Each call of the linter has a fixed cost, so texts are scanned in batches of about this many characters. */
const BATCH = 1 << 20;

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

/** The secrets in some texts, in a fixed order. A private key gives one for each of its lines. */
export async function findSecrets(texts: Iterable<string>): Promise<string[]> {
  const found: string[] = [];
  let batch = '';
  for (const text of texts) {
    batch += `${readable(text)}\n\n`;
    if (batch.length < BATCH) continue;
    found.push(...(await scan(batch)));
    batch = '';
  }
  found.push(...(await scan(batch)));
  return [...new Set(found.flatMap(partsOf))].filter(
    (value) => value.length >= MIN_SECRET_LENGTH && !hasMask(value) && !isScrubbed(value),
  );
}

async function scan(content: string): Promise<string[]> {
  const { messages } = await lintSource({
    source: { content, filePath: 'bundle.txt', ext: '.txt', contentType: 'text' },
    options: { config: { rules: SCANNERS }, noPhysicFilePath: true },
  });
  // Some rules report a range that starts at the variable's name, but all give the value itself in capitals.
  const values = messages.flatMap(({ data = {}, range }) => {
    const named = Object.entries(data).flatMap(([key, value]) => (/^[A-Z_]+$/.test(key) ? String(value) : []));
    return named.length > 0 ? named : content.slice(...range);
  });
  return [...values, ...EXTRA.flatMap((pattern) => content.match(pattern) ?? [])];
}

/** Masking a key line by line keeps line numbers, and also finds it in a diff or a list of lines. */
function partsOf(secret: string): string[] {
  return secret.includes('PRIVATE KEY') ? (secret.match(/[A-Za-z\d/][A-Za-z\d+/=]{15,}/g) ?? []) : [secret];
}
