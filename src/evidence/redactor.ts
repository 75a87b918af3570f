const SECRET_NAME = /KEY|TOKEN|SECRET|PASSW|CREDENTIAL/i;

/** Shorter values, such as `true`, would mangle ordinary text. */
const MIN_SECRET_LENGTH = 8;

const MASK = '[redacted]';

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
  private secrets: string[] = [];

  /** Knows the values of variables that are named like secrets, and the passwords in any that hold a URL. */
  static forEnvironment(env: NodeJS.ProcessEnv): Redactor {
    const redactor = new Redactor();
    for (const [name, value = ''] of Object.entries(env)) {
      if (SECRET_NAME.test(name) && !isPointer(name, value)) redactor.learn([value]);
      redactor.learnUrls([value]);
    }
    return redactor;
  }

  learn(values: readonly string[]): void {
    const usable = values.filter((value) => value.length >= MIN_SECRET_LENGTH);
    const spellings = usable.flatMap((value) => [value, JSON.stringify(value).slice(1, -1)]);
    // Longest first, so that a secret that contains another goes whole.
    this.secrets = [...new Set([...this.secrets, ...spellings])].sort((a, b) => b.length - a.length);
  }

  /** Learns the password of each value that holds a URL with one. */
  learnUrls(values: readonly (string | undefined)[]): void {
    this.learn(values.flatMap((value = '') => /:\/\/[^/:@\s]*:([^@\s]+)@/.exec(value)?.[1] ?? []));
  }

  text(text: string): string {
    return this.secrets.reduce((result, secret) => result.replaceAll(secret, MASK), text);
  }

  bytes(bytes: Buffer): Buffer {
    return this.secrets.reduce((result, secret) => {
      if (!result.includes(secret)) return result;
      // Latin-1 maps bytes to characters one to one, so the rest of a binary file is untouched.
      const needle = Buffer.from(secret).toString('latin1');
      return Buffer.from(result.toString('latin1').replaceAll(needle, MASK), 'latin1');
    }, bytes);
  }

  /** A JSON value with every string in it scrubbed, keys too. */
  value<T>(value: T): T {
    const scrub = (_: string, item: unknown): unknown => {
      if (typeof item === 'string') return this.text(item);
      if (item === null || typeof item !== 'object' || Array.isArray(item)) return item;
      return Object.fromEntries(Object.entries(item).map(([key, inner]) => [this.text(key), inner]));
    };
    return JSON.parse(JSON.stringify(value, scrub));
  }
}
