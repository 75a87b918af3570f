import { createHmac, randomBytes } from 'node:crypto';
import { literal } from './bundle/identity.ts';
import { mapBlob, mapStrings, textsOf } from './bundle/texts.ts';
import { MASK } from './masks.ts';
import { MIN_SECRET_LENGTH, type SecretValue, secretValuesIn } from './secret-values.ts';
import { filesWithSettings, isSettingsFile } from './settings-files.ts';

const SECRET_NAME = /KEY|TOKEN|SECRET|PASSW|CREDENTIAL/i;

const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);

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
  private readonly spared = new Set<string>();
  private readonly readKey: () => Buffer;
  private key: Buffer | undefined;
  private pattern: RegExp | undefined;

  /** Redactors that read the same key give a found secret the same mask. */
  constructor(readKey: () => Buffer = () => randomBytes(32)) {
    this.readKey = readKey;
  }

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
    const texts = content instanceof Uint8Array ? textsOf([], [content]) : textsOf([content], []);
    for (const text of texts) this.addFound(secretValuesIn(text));
  }

  learnFile(path: string, bytes: Uint8Array): void {
    for (const text of textsOf([], [bytes])) this.addFound(secretValuesIn(text, isSettingsFile(path)));
  }

  /** Learns from the credential and settings files under a folder. */
  learnFolder(root: string): void {
    for (const [path, bytes] of filesWithSettings(root)) this.learnFile(path, bytes);
  }

  /** Names text that was made up for the judge to look for. No part of it counts as found. */
  spare(texts: readonly string[]): void {
    for (const text of texts) {
      if (text === '' || this.spared.has(text)) continue;
      this.spared.add(text);
      for (const needle of this.found.keys()) if (text.includes(needle) && this.found.delete(needle)) this.changed();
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
    return mapStrings(JSON.parse(JSON.stringify(value)), (text) => this.text(text, except));
  }

  private addFound(values: readonly SecretValue[]): void {
    for (const { value, after = '' } of values) {
      const needle = after + value;
      if (this.found.has(needle) || this.spared.has(value) || this.secrets.includes(value)) continue;
      const spared = [...this.spared];
      if (spared.some((text) => text.includes(value))) continue;
      // Masking the whole would hide the made-up part from the judge.
      const within = spared.find((text) => text.length >= MIN_SECRET_LENGTH && value.includes(text));
      if (within) this.addFound(value.split(within).flatMap((part) => (part.length >= 12 ? { value: part } : [])));
      if (within || (!after && value.length < MIN_SECRET_LENGTH)) continue;
      const masked = after + this.maskFor(value);
      this.found.set(needle, masked).set(inJson(needle), inJson(masked));
      if (!after) this.found.set(encodeURIComponent(Buffer.from(value).toString()), masked);
      this.changed();
    }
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
    return text.replace(this.foundPattern(), (needle) =>
      except?.has(needle) ? needle : (this.found.get(needle) ?? MASK),
    );
  }
}
