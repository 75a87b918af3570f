import { MASK, TAGGED_MASKS } from '../masks.ts';
import type { Redactor } from '../redactor.ts';
import { homePatterns, type Identity, literal, namesNobody, userPatterns } from './identity.ts';
import { maskOf, type Sensitive } from './withheld.ts';

/** Captured, so that splitting keeps them. */
const EARLIER_MASK = /(\[redacted(?:-[0-9a-f]{8})?\]|\[withheld-[a-z]+(?:-\d+)?\])/;

/** Replaces secrets, home paths and user names with masks, the same way wherever each one occurs. */
export class Masker {
  private readonly steps: ((text: string) => string)[];
  private readonly files: ReadonlySet<string>;
  private readonly numbers = { secret: new Map<string, number>(), home: new Map<string, number>() };

  /** `secrets` are those that the rules found, and `known` knows the rest. The texts in `files` go whole. */
  constructor(secrets: readonly string[], known: Redactor, identity: Identity, files: ReadonlySet<string> = new Set()) {
    this.files = files;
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
