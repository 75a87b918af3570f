import { unescape as percentDecode } from 'node:querystring';
import { escapeRegExp } from '../judge/expect.ts';

/** A stretch of a text. */
export type Span = [start: number, end: number];

/** Shorter runs of a long secret turn up in ordinary text by chance. */
const RUN = 6;
/** So many characters of a secret can be guessed, so the rest is as good as all of it. */
const MISSING = 2;
/** A run this short counts only as a word of its own. */
const SHORT = 4;

const SPACING = /[\s+\p{M}\p{Cf}]/gu;
const NOT_ALPHANUMERIC = /[^\p{L}\p{N}]/gu;
/** What an app shows in place of the rest. */
const STARS = '(?:[*•●∗·#]{2}|[•●…]|\\.{3}|xxx)';

interface Folded {
  text: string;
  /** Where each of its characters came from. */
  spans: Span[];
}

/** Without case, accents, URL encoding or whatever `dropped` matches. */
function fold(raw: string, dropped: RegExp): Folded {
  const folded: Folded = { text: '', spans: [] };
  const letters = new Map<string, string>();
  for (const { 0: unit, index } of raw.matchAll(/%[\da-f]{2}(?:%[89ab][\da-f]){0,3}|./gisu)) {
    const plain = letters.get(unit) ?? percentDecode(unit).normalize('NFKD').toLowerCase().replace(dropped, '');
    letters.set(unit, plain);
    folded.text += plain;
    for (let count = plain.length; count > 0; count--) folded.spans.push([index, index + unit.length]);
  }
  return folded;
}

/** Where `secret` ends, from `at` on, if at most `spare` of its characters are dropped or replaced. */
function findNearEnd(text: string, at: number, secret: string, from: number, spare: number): number | undefined {
  let same = 0;
  while (from + same < secret.length && text[at + same] === secret[from + same]) same++;
  const [here, left] = [at + same, secret.length - from - same];
  if (left <= spare) return same > 0 ? here : undefined;
  if (spare === 0) return undefined;
  const skip = (step: number): number | undefined => findNearEnd(text, here + step, secret, from + same + 1, spare - 1);
  return skip(0) ?? skip(1);
}

/** Finds the parts of one secret. `run` characters in a row are a part, and so is all but a little of it. */
function findParts({ text, spans }: Folded, secret: string, run: number): Span[] {
  const runs = new Set(Array.from({ length: secret.length - run + 1 }, (_, at) => secret.slice(at, at + run)));
  const found: Span[] = [];
  const add = (start: number, end: number): number => found.push([spans[start]?.[0] ?? 0, spans[end - 1]?.[1] ?? 0]);
  for (let at = 0; at < text.length; at++) {
    if (runs.has(text.slice(at, at + run))) add(at, at + run);
    for (let from = 0; from <= MISSING && secret.length - MISSING > SHORT; from++) {
      const end = text[at] === secret[from] ? findNearEnd(text, at, secret, from, MISSING - from) : undefined;
      if (end !== undefined) add(at, end);
    }
  }
  return found;
}

/** Its start before stars, its end after them, or any of it around single ones, however little that shows. */
function starredPattern(secret: string): RegExp {
  const characters = [...secret].map(escapeRegExp);
  const lengths = Array.from({ length: Math.min(characters.length, RUN) - 1 }, (_, at) => at + 2).reverse();
  const starts = lengths.map((length) => characters.slice(0, length).join('')).join('|');
  const ends = lengths.map((length) => characters.slice(-length).join('')).join('|');
  const holed = `(?=[*•●]{0,${MISSING}}[^*•●\\s])${characters.map((each) => `(?:${each}|[*•●])`).join('')}`;
  const edge = '[\\p{L}\\p{N}]';
  return new RegExp(
    `(?<!${edge})(?:${holed}(?!${edge})|(?:${starts})(?= ?${STARS}))|(?<=${STARS} ?)(?:${ends})(?!${edge})`,
    'giu',
  );
}

function mergeSpans(spans: readonly Span[]): Span[] {
  const result: Span[] = [];
  for (const [start, end] of spans.toSorted(([a], [b]) => a - b)) {
    const last = result.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else result.push([start, end]);
  }
  return result;
}

/** Finds where a text shows part of a secret. */
export class Fragments {
  private readonly secrets: { run: number; starred: RegExp; spaceless: string; bare: string }[];
  private readonly known: string[];

  /** What the `known` texts say is no secret: a label "Password" stays, even if the password starts with that word. */
  constructor(secrets: readonly string[], known: readonly string[]) {
    this.secrets = secrets.map((secret) => {
      const [spaceless, bare] = [fold(secret, SPACING).text, fold(secret, NOT_ALPHANUMERIC).text];
      const run = Math.min(Math.max(spaceless.length - MISSING, 3), RUN);
      return { run, starred: starredPattern(secret.trim()), spaceless, bare };
    });
    this.known = known.map((text) => fold(text, SPACING).text);
  }

  /** In order, and apart from each other. */
  find(raw: string): Span[] {
    if (this.secrets.length === 0) return [];
    const texts = { spaceless: fold(raw, SPACING), bare: fold(raw, NOT_ALPHANUMERIC) };
    const isWord = ([start, end]: Span): boolean => !/[\p{L}\p{N}]/u.test((raw[start - 1] ?? '') + (raw[end] ?? ''));
    const found = this.secrets.flatMap(({ run, starred, spaceless, bare }) => {
      const parts = mergeSpans([...findParts(texts.spaceless, spaceless, run), ...findParts(texts.bare, bare, run)]);
      const counts = (span: Span): boolean => run > SHORT || span[1] - span[0] > SHORT || isWord(span);
      const beside = [...raw.matchAll(starred)].map(({ 0: part, index }): Span => [index, index + part.length]);
      return [...parts.filter(counts), ...beside];
    });
    return mergeSpans(found).filter((span) => {
      const { text } = fold(raw.slice(...span), SPACING);
      return !this.known.some((each) => each.includes(text));
    });
  }
}
