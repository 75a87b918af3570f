import type { StandInFile } from '../../cards/stand-in.ts';

export type Captures = Record<string, string[]>;

export interface Matched {
  captures: Captures;
  /** How many words the pattern took. */
  length: number;
}

/** Only `*` is special. A pattern may be a stranger's, so it is no regular expression, which could run for ever. */
export function matchesGlob(glob: string, word: string): boolean {
  const [first = '', ...rest] = glob.toLowerCase().split('*');
  const text = word.toLowerCase();
  const last = rest.pop();
  if (last === undefined) return text === first;
  let at = first.length;
  for (const part of rest) {
    at = text.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return text.startsWith(first) && text.endsWith(last) && at <= text.length - last.length;
}

interface Part {
  optional: boolean;
  repeats: boolean;
  name: string | undefined;
  /** What a word gives, if it fits. */
  take(word: string | undefined): string | undefined;
}

function readPart(written: string): Part {
  const optional = /^\[.*\](?:\.\.\.)?$/.test(written) || written === '...';
  const bare = optional ? written.replace(/[[\]]/g, '') : written;
  const repeats = bare.endsWith('...');
  const body = (repeats ? bare.slice(0, -3) : bare) || '*';
  const capture = /<(\w+)>/.exec(body);
  const [before, after] = capture ? [capture.index, body.length - capture.index - capture[0].length] : [0, 0];
  const globs = capture ? [body.replace(capture[0], '*')] : body.split('|');
  const take = (word: string | undefined): string | undefined =>
    word !== undefined && globs.some((glob) => matchesGlob(glob, word))
      ? word.slice(body.slice(0, before).includes('*') ? 0 : before, word.length - after)
      : undefined;
  return { optional, repeats, name: capture?.[1], take };
}

const splitPattern = (pattern: string): string[] => pattern.trim().split(/\s+/);

/** Whether `words` begin as the pattern says. `...` takes as few words as it can, and `<name>...` as many. */
export function matchWords(pattern: string, words: readonly string[]): Matched | undefined {
  const parts = splitPattern(pattern).map(readPart);
  const tried = new Set<number>();
  const match = (index: number, at: number): Matched | undefined => {
    const part = parts[index];
    if (!part) return { captures: Object.create(null), length: at };
    const key = at * parts.length + index;
    if (tried.has(key)) return undefined;
    tried.add(key);
    const taken: string[] = [];
    for (let value = part.take(words[at]); value !== undefined; value = part.take(words[at + taken.length])) {
      if (taken.push(value) === 1 && !part.repeats) break;
    }
    const counts = [...(part.optional ? [0] : []), ...taken.map((_, count) => count + 1)];
    for (const count of part.repeats && !part.name ? counts : counts.reverse()) {
      const rest = match(index + 1, at + count);
      if (!rest) continue;
      if (part.name && count > 0) rest.captures[part.name] = taken.slice(0, count);
      return rest;
    }
    return undefined;
  };
  return match(0, 0);
}

/** A call that holds none of these words goes to the real program. Undefined if any call may be simulated. */
export function listVerbs({ otherwise, rules }: StandInFile): string[] | undefined {
  if (otherwise !== 'real') return undefined;
  const patterns = rules.filter(({ is }) => is !== 'real').flatMap(({ words = '...' }) => words);
  const verbs = [...new Set(patterns.flatMap((pattern) => splitPattern(pattern)[0]?.split('|') ?? []))];
  return verbs.length > 0 && verbs.every((verb) => /^\w[\w:@*/-]*$/.test(verb)) ? verbs : undefined;
}
