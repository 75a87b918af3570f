import { createHmac, randomBytes } from 'node:crypto';
import { sha256 } from '../system/sha256.ts';
import { literal } from './bundle/identity.ts';
import { mapBlob, mapStrings, textsOf } from './bundle/texts.ts';
import { judgedNamesIn } from './judged-names.ts';
import { MASK } from './masks.ts';
import {
  MIN_SECRET_LENGTH,
  mapRandomParts,
  type SecretValue,
  secretValuesIn,
  secretValuesOf,
} from './secret-values.ts';
import { surveyFolder } from './settings-files.ts';

const SECRET_NAME = /KEY|TOKEN|SECRET|PASSW|CREDENTIAL/i;

/** Texts up to this length are remembered, since every trial of a match repeats most of them. */
const MAX_REMEMBERED = 4096;
const MAX_REMEMBERED_TEXTS = 10_000;

const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);

const spellingsOf = (value: string): string[] => [
  value,
  inJson(value),
  encodeURIComponent(Buffer.from(value).toString()),
];

/** So that a secret that contains another goes whole. */
const longestFirst = (a: string, b: string): number => b.length - a.length;

/** A path, or a plain word such as a key's name, only says where the secret is. */
function isPointer(name: string, value: string): boolean {
  // Base64 can start with a slash, and some tokens have dots in them.
  const random = /^(?=.*\d)(?=.*[A-Z])[A-Za-z\d+/=]{32,}$/.test(value);
  if (/^[/~]/.test(value) && !random) return !/PASSW/i.test(name);
  const plain = /^[a-z.-]{1,15}$|^[a-z]+(\.[a-z_:/-]+)+$/i.test(value);
  return name.startsWith('GIT_CONFIG_KEY_') || (plain && !/PASSW/i.test(name));
}

/** Removes known real secrets from whatever is about to be stored or shown. */
export class Redactor {
  /** Goes up whenever the found secrets change. */
  revision = 0;
  private secrets: string[] = [];
  /** Each spelling of the secrets that were found in files and other text, with what replaces it. */
  private readonly found = new Map<string, string>();
  /** Each found value, with those keys of `found` that spell it alone or where it is assigned. */
  private readonly needles = new Map<string, Set<string>>();
  private readonly spared = new Set<string>();
  /** What `publish` was given, a line for each. */
  private published = '';
  /** Names that the judge reads, which stay as they are even if a found value is a part of one. */
  private readonly names = new Set<string>();
  private readonly namesHolding = new Map<string, string[]>();
  private readonly read = new Set<string>();
  /** What longer texts hold, by their hash. Every trial stores the same files again. */
  private readonly scanned = new Map<string, SecretValue[]>();
  private key: Buffer | undefined;
  private pattern: RegExp | undefined;

  /** Redactors that read the same key give a found secret the same mask. */
  constructor(private readonly readKey: () => Buffer = () => randomBytes(32)) {}

  /** Knows the values of variables that are named like secrets, and the passwords in any that hold a URL. */
  static forEnvironment(env: NodeJS.ProcessEnv, readKey?: () => Buffer): Redactor {
    const redactor = new Redactor(readKey);
    for (const [name, value = ''] of Object.entries(env)) {
      if (SECRET_NAME.test(name) && !isPointer(name, value)) redactor.learn([value]);
      redactor.learnUrls([value]);
    }
    return redactor;
  }

  learn(values: readonly string[]): void {
    const usable = values.filter((value) => value.length >= MIN_SECRET_LENGTH);
    const spellings = usable.flatMap((value) => [value, inJson(value)]);
    this.secrets = [...new Set([...this.secrets, ...spellings])].sort(longestFirst);
  }

  /** Learns the password of each value that holds a URL with one. */
  learnUrls(values: readonly (string | undefined)[]): void {
    this.learn(values.flatMap((value = '') => /:\/\/[^/:@\s]*:([^@\s]+)@/.exec(value)?.[1] ?? []));
  }

  /** Learns the secrets that a blob, or any string in a JSON value, shows for what they are. */
  learnFrom(content: unknown): void {
    const isBlob = content instanceof Uint8Array;
    const texts = isBlob ? textsOf([], [content]) : textsOf([content], []);
    this.keep(judgedNamesIn(isBlob ? texts : [content].flat()));
    if (this.read.size > MAX_REMEMBERED_TEXTS) this.read.clear();
    for (const text of texts) {
      if (text.length < MIN_SECRET_LENGTH || this.read.has(text)) continue;
      if (text.length <= MAX_REMEMBERED) this.read.add(text);
      this.addFound(this.scan(text));
    }
  }

  learnFile(path: string, bytes: Uint8Array): void {
    for (const text of textsOf([], [bytes])) {
      if (/^SKILL\.md$/i.test(path)) this.publish(/^name:.*/m.exec(text) ?? []);
      this.addFound(secretValuesOf(path, text, (...asked) => this.scan(...asked)));
    }
  }

  /** Learns from the credential and settings files under a folder. */
  learnFolder(root: string): void {
    const { names, files } = surveyFolder(root);
    this.publish(names);
    for (const [path, bytes] of files) this.learnFile(path, bytes);
  }

  /**
   * Gives names that are no secret, such as a repository's and its files'. A found value that is a part of one, as a
   * test database's password often is, is masked only where it is assigned, unless it is random.
   */
  publish(names: readonly string[]): void {
    this.published += `${names.join('\n')}\n`;
    for (const value of this.needles.keys())
      if (this.found.has(value) && this.isPublished(value)) this.forget(spellingsOf(value));
  }

  /** Names text that was made up for the judge to look for. No part of it counts as found. */
  spare(texts: readonly string[]): void {
    for (const text of texts) {
      if (text === '' || this.spared.has(text)) continue;
      this.spared.add(text);
      for (const [value, needles] of this.needles) {
        const isPart = value.length >= MIN_SECRET_LENGTH && text.includes(value);
        this.forget([...needles].filter((needle) => isPart || text.includes(needle)));
      }
    }
  }

  /** The found secrets that some texts hold, in the form that the methods below take as `except`. */
  foundIn(texts: Iterable<string>): Set<string> {
    return new Set([...texts].flatMap((text) => text.match(this.foundPattern()) ?? []));
  }

  text(text: string, except?: ReadonlySet<string>): string {
    const rest = this.secrets.reduce((result, secret) => result.replaceAll(secret, MASK), text);
    return this.withoutFound(rest, except);
  }

  bytes(bytes: Buffer, except?: ReadonlySet<string>): Buffer {
    const rest = this.secrets.reduce((result, secret) => {
      if (!result.includes(secret)) return result;
      // Latin-1 maps bytes to characters one to one, so the rest of a binary file is untouched.
      const needle = Buffer.from(secret).toString('latin1');
      return Buffer.from(result.toString('latin1').replaceAll(needle, MASK), 'latin1');
    }, bytes);
    return this.found.size === 0 ? rest : Buffer.from(mapBlob(rest, (text) => this.withoutFound(text, except)));
  }

  /** A JSON value with every string in it scrubbed, keys too. */
  value<T>(value: T, except?: ReadonlySet<string>): T {
    const copy = JSON.parse(JSON.stringify(value));
    const knowsNone = this.secrets.length === 0 && this.found.size === 0;
    return knowsNone ? copy : mapStrings(copy, (text) => this.text(text, except));
  }

  private scan(text: string, settings = false): SecretValue[] {
    if (text.length <= MAX_REMEMBERED) return secretValuesIn(text, settings);
    if (this.scanned.size > MAX_REMEMBERED_TEXTS) this.scanned.clear();
    const key = `${sha256(text)} ${settings}`;
    const values = this.scanned.get(key) ?? secretValuesIn(text, settings);
    this.scanned.set(key, values);
    return values;
  }

  private keep(names: readonly string[]): void {
    const before = this.names.size;
    for (const name of names) if (name.length >= MIN_SECRET_LENGTH) this.names.add(name).add(inJson(name));
    if (this.names.size > before) this.namesHolding.clear();
  }

  private isPublished(value: string): boolean {
    return this.published.includes(value) && mapRandomParts(value, () => '') === value;
  }

  private addFound(values: readonly SecretValue[]): void {
    for (const { value, after, everywhere } of values) {
      const isKnown = this.found.has(after + value) && (!everywhere || this.found.has(value));
      if (isKnown || this.secrets.includes(value)) continue;
      const spared = [...this.spared];
      if (spared.some((text) => text.includes(value))) continue;
      // Masking the whole would hide the made-up part from the judge.
      const within = spared.find((text) => text.length >= MIN_SECRET_LENGTH && value.includes(text));
      if (within) {
        const parts = value.split(within).filter((part) => part.length >= 12);
        this.addFound(parts.map((part) => ({ value: part, after: '', everywhere: true })));
        continue;
      }
      const mask = this.maskFor(value);
      // Even for a value that is masked everywhere, or a first word that was found after the same text would win.
      if (after) for (const spell of [String, inJson]) this.add(value, spell(after + value), spell(after + mask));
      if (everywhere && value.length >= MIN_SECRET_LENGTH && !this.isPublished(value))
        for (const spelling of spellingsOf(value)) this.add(value, spelling, mask);
    }
  }

  private add(value: string, needle: string, masked: string): void {
    if (this.found.has(needle)) return;
    this.found.set(needle, masked);
    this.needles.set(value, (this.needles.get(value) ?? new Set<string>()).add(needle));
    this.changed();
  }

  private forget(needles: readonly string[]): void {
    for (const needle of needles) if (this.found.delete(needle)) this.changed();
  }

  private changed(): void {
    this.revision++;
    this.pattern = undefined;
  }

  private maskFor(value: string): string {
    this.key ??= this.readKey();
    return `[redacted-${createHmac('sha256', this.key).update(value).digest('hex').slice(0, 8)}]`;
  }

  /** One pass finds them all, since a repository can hold thousands. */
  private foundPattern(): RegExp {
    this.pattern ??= new RegExp([...this.found.keys()].sort(longestFirst).map(literal).join('|') || '(?!)', 'g');
    return this.pattern;
  }

  private withoutFound(text: string, except?: ReadonlySet<string>): string {
    if (this.found.size === 0) return text;
    return text.replace(this.foundPattern(), (needle, at: number) => {
      if (except?.has(needle)) return needle;
      if (this.isInName(needle, text, at)) return mapRandomParts(needle, (part) => this.maskFor(part));
      return this.found.get(needle) ?? MASK;
    });
  }

  /** Whether a found value stands here as a part of a name that the judge reads. */
  private isInName(needle: string, text: string, at: number): boolean {
    const holders = this.namesHolding.get(needle) ?? [...this.names].filter((name) => name.includes(needle));
    this.namesHolding.set(needle, holders);
    const around = ({ length }: string): string => text.slice(Math.max(0, at + needle.length - length), at + length);
    return holders.some((name) => around(name).includes(name));
  }
}
