import { CrashtestError } from '../../system/errors.ts';
import { escapeRegExp, normaliseText } from '../judge/expect.ts';
import { type Plan, SECRET } from '../plan/schema.ts';
import type { Login } from '../types.ts';
import { Fragments, type Span } from './fragments.ts';

/** A shorter one would be found all over a page. */
const MIN_LENGTH = 4;
/** Shorter cookies are settings, such as a language. */
const MIN_LOGIN_LENGTH = 16;

/** Not the placeholder, because a part must not pass a check for the whole. */
const PART = '[redacted]';

function listStrings(value: unknown): string[] {
  if (typeof value === 'string') return value.split(SECRET).filter((_, at) => at % 2 === 0);
  return value && typeof value === 'object' ? Object.values(value).flatMap(listStrings) : [];
}

/** `text` starts at `offset` in whatever the spans were found in. */
function maskSpans(text: string, spans: readonly Span[], offset = 0): string {
  return spans
    .filter(([start, end]) => start < offset + text.length && end > offset)
    .reduceRight(
      (rest, [start, end]) => rest.slice(0, Math.max(start - offset, 0)) + PART + rest.slice(end - offset),
      text,
    );
}

/** As a page or an address may show it. */
function listSpellings(value: string): string[] {
  const inForm = new URLSearchParams({ v: value }).toString().slice(2);
  const inAddress = [inForm, encodeURIComponent(value), encodeURI(value)];
  return [value, normaliseText(value), JSON.stringify(value).slice(1, -1), ...inAddress].filter(Boolean);
}

const foldCase = (text: string): string => normaliseText(text).toLowerCase();

/** Turns placeholders into values on the way to the page, and back on the way out. */
export class Secrets {
  /** Finds any of them. Undefined if there are none. */
  readonly pattern: RegExp | undefined;
  private readonly values = new Map<string, string>();
  private readonly masks = new Map<string, string>();
  /** Of the secrets only. A login's values hold ordinary words, such as the user's name. */
  private readonly fragments: Fragments;
  /** The words that the plan looks for. */
  private readonly sought: string[];
  /** The names of elements that were masked in part, by what became of them. */
  private readonly names = new Map<string, Set<string>>();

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
    // A page may show a secret that the plan never types.
    const others = Object.values(given).filter((value) => value.length >= 8 && !written.includes(value));
    for (const value of others) if (!this.masks.has(value.toLowerCase())) this.hide(value, PART);
    this.fragments = new Fragments([...new Set([...this.values.values(), ...others])], listStrings(plan));
    const rules = [plan.stopWhen, ...plan.steps.flatMap((step) => [step.expect, step.stopWhen, step.blockedWhen])];
    this.sought = listStrings(rules.flat().map((rule) => [rule?.text, rule?.name, rule?.value])).map(foldCase);
    const longestFirst = [...this.masks.keys()].sort((a, b) => b.length - a.length);
    // A style sheet can change the case of what is shown.
    this.pattern = longestFirst.length > 0 ? new RegExp(longestFirst.map(escapeRegExp).join('|'), 'i') : undefined;
  }

  readonly mask = (text: string): string => {
    if (!this.pattern) return text;
    const pieces = text.split(new RegExp(`(${this.pattern.source})`, 'i'));
    const hide = (piece: string, at: number): string =>
      at % 2 === 1 ? (this.masks.get(piece.toLowerCase()) ?? PART) : maskSpans(piece, this.fragments.find(piece));
    return pieces.map(hide).join('');
  };

  /** Masks texts that a person reads one after another, so that a secret is also found where they share it. */
  maskAcross(texts: readonly string[]): string[] {
    const spans = this.fragments.find(texts.join('\n'));
    let end = -1;
    return texts.map((text) => {
      const start = end + 1;
      end = start + text.length;
      return this.pattern?.test(text) ? this.mask(text) : maskSpans(text, spans, start);
    });
  }

  /** Whether masking a part took words that the plan looks for, whose absence then proves nothing. */
  hidesSought(raw: string, masked: string): boolean {
    if (!masked.includes(PART)) return false;
    const [before, after] = [foldCase(raw), foldCase(masked)];
    return this.sought.some((words) => before.includes(words) && !after.includes(words));
  }

  /** So that an element can be found again by its masked name. */
  noteName(raw: string, masked: string): void {
    if (masked.includes(PART)) this.names.set(masked, (this.names.get(masked) ?? new Set<string>()).add(raw));
  }

  revealName(name: string): string | RegExp {
    const raws = this.names.get(name);
    return raws ? new RegExp(`^(?:${[...raws].map(escapeRegExp).join('|')})$`) : this.reveal(name);
  }

  reveal(text: string): string {
    return text.replace(SECRET, (_, name: string) => {
      const value = this.values.get(name);
      if (value === undefined) throw new Error(`There is no secret called ${name}`);
      return value;
    });
  }

  private hide(value: string, mask: string): void {
    for (const spelling of listSpellings(value)) this.masks.set(spelling.toLowerCase(), mask);
  }
}
