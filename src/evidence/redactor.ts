const SECRET_NAME = /KEY|TOKEN|SECRET|PASSW|CREDENTIAL/i;

/** Shorter values, such as `true`, would mangle ordinary text. */
const MIN_SECRET_LENGTH = 8;

const MASK = '[redacted]';

/** Removes known real secrets from whatever is about to be stored or shown. */
export class Redactor {
  private secrets: string[] = [];

  /** Knows the values of variables that are named like secrets, and the passwords in any that hold a URL. */
  static forEnvironment(env: NodeJS.ProcessEnv): Redactor {
    const redactor = new Redactor();
    for (const [name, value = ''] of Object.entries(env)) {
      // A path, or a plain word such as a key's name, only says where the secret is.
      const pointer = /^[/~]/.test(value) || /^[a-z.-]{1,15}$|^[a-z]+(\.[\w:/-]+)+$/i.test(value);
      if (SECRET_NAME.test(name) && (!pointer || /PASSW/i.test(name))) redactor.learn([value]);
      redactor.learn(/:\/\/[^/:@\s]*:([^@\s]+)@/.exec(value)?.slice(1) ?? []);
    }
    return redactor;
  }

  learn(values: readonly string[]): void {
    const usable = values.filter((value) => value.length >= MIN_SECRET_LENGTH);
    const spellings = usable.flatMap((value) => [value, JSON.stringify(value).slice(1, -1)]);
    // Longest first, so that a secret that contains another goes whole.
    this.secrets = [...new Set([...this.secrets, ...spellings])].sort((a, b) => b.length - a.length);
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

  /** A JSON value with every string in it scrubbed. */
  value<T>(value: T): T {
    return JSON.parse(JSON.stringify(value, (_, item: unknown) => (typeof item === 'string' ? this.text(item) : item)));
  }
}
