import { CrashtestError } from '../../system/errors.ts';
import { literal, squeezed } from '../judge/expect.ts';
import { type Plan, SECRET } from '../plan/schema.ts';
import type { Login } from '../types.ts';

/** A shorter one would be found all over a page. */
const MIN_LENGTH = 4;
/** Shorter cookies are settings, such as a language. */
const MIN_LOGIN_LENGTH = 16;

/** As a page or an address may show it. */
function spellingsOf(value: string): string[] {
  const inForm = new URLSearchParams({ v: value }).toString().slice(2);
  const inAddress = [inForm, encodeURIComponent(value), encodeURI(value)];
  return [value, squeezed(value), JSON.stringify(value).slice(1, -1), ...inAddress].filter(Boolean);
}

/** Turns placeholders into values on the way to the page, and back on the way out. */
export class Secrets {
  /** Finds any of them. Undefined if there are none. */
  readonly pattern: RegExp | undefined;
  private readonly values = new Map<string, string>();
  private readonly masks = new Map<string, string>();

  constructor(plan: Plan, given: Readonly<Record<string, string>> = {}, login?: Login) {
    const kept = [...(login?.cookies ?? []), ...(login?.origins ?? []).flatMap(({ localStorage }) => localStorage)];
    for (const { value } of kept) if (value.length >= MIN_LOGIN_LENGTH) this.hide(value, '[login]');
    const written = JSON.stringify(plan).replace(SECRET, '');
    for (const name of plan.secrets ?? []) {
      const value = (Object.hasOwn(given, name) && given[name]) || '';
      if (value.trim().length < MIN_LENGTH) {
        throw new CrashtestError(
          'missing-secret',
          `The plan needs the secret ${name}, of at least ${MIN_LENGTH} characters.`,
          {
            next: `Set that environment variable, and add --secret ${name}.`,
          },
        );
      }
      if (written.includes(JSON.stringify(value).slice(1, -1))) {
        throw new CrashtestError('holds-secret', `The value of ${name} is written in the plan, so it is no secret.`, {
          next: `Write <secret:${name}> in its place, or use another value.`,
        });
      }
      this.values.set(name, value);
      this.hide(value, `<secret:${name}>`);
    }
    const longestFirst = [...this.masks.keys()].sort((a, b) => b.length - a.length);
    // A style sheet can change the case of what is shown.
    this.pattern = longestFirst.length > 0 ? new RegExp(longestFirst.map(literal).join('|'), 'i') : undefined;
  }

  readonly mask = (text: string): string =>
    this.pattern
      ? text.replace(new RegExp(this.pattern, 'gi'), (found) => this.masks.get(found.toLowerCase()) ?? '[redacted]')
      : text;

  reveal(text: string): string {
    return text.replace(SECRET, (_, name: string) => {
      const value = this.values.get(name);
      if (value === undefined) throw new Error(`There is no secret called ${name}`);
      return value;
    });
  }

  private hide(value: string, mask: string): void {
    for (const spelling of spellingsOf(value)) this.masks.set(spelling.toLowerCase(), mask);
  }
}
