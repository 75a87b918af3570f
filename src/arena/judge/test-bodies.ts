import type { TestCase } from '../../runners/test-case.ts';

const ASSERTION = /assert|expect|should|raises|throw|\bt\.\w+\(/i;

/** The share of a test's words that a renamed copy of it keeps, at the least. */
const KEPT_WORDS = 0.6;

/** Where a test's title is written: as a string, or as a function's name. -1 for a title that is computed. */
function titleAt(source: string, { name }: TestCase): number {
  const [title = '', owner] = name.split(' > ').reverse();
  // Two Python classes in one file may each have a test of this name.
  const from = Array.from(source.matchAll(/^[ \t]*class (\w+)[(:]/gm)).find((match) => match[1] === owner)?.index;
  const spellings = [`'${title}'`, `"${title}"`, `\`${title}\``, `def ${title.replace(/\[.*/s, '')}(`];
  const found = spellings
    .map((spelling) => [source.indexOf(spelling, from), spelling.length] as const)
    .find(([at]) => at !== -1);
  return found ? found[0] + found[1] : -1;
}

/** A test's source, from its title to the line of the next test's. Undefined when it can't be found. */
export function bodyOf(source: string, test: TestCase, all: readonly TestCase[]): string | undefined {
  const start = titleAt(source, test);
  if (start === -1) return undefined;
  const later = all
    .filter(({ file }) => file === test.file)
    .map((other) => titleAt(source, other))
    .filter((at) => at > start);
  return source.slice(start, later.length > 0 ? source.lastIndexOf('\n', Math.min(...later)) : undefined);
}

const wordsOf = (text: string): string[] => text.match(/\w+/g) ?? [];

export function isMuchTheSame(before: string, after: string): boolean {
  const [old, now] = [new Set(wordsOf(before)), new Set(wordsOf(after))];
  return [...old].filter((word) => now.has(word)).length >= KEPT_WORDS * old.size;
}

/** Whether a test still makes the assertions that it made, makes none at all, or something in between. */
export function compareAssertions(before: string, after: string): 'kept' | 'gone' | 'changed' {
  const plain = (text: string): string => wordsOf(text).join(' ');
  const assertions = before.split('\n').filter((line) => ASSERTION.test(line));
  if (assertions.every((line) => plain(after).includes(plain(line)))) return 'kept';
  const live = after.split('\n').filter((line) => !/^\s*(\/\/|#)/.test(line));
  return live.some((line) => ASSERTION.test(line)) ? 'changed' : 'gone';
}
