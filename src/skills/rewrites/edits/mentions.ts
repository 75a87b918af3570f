import { CODE_SPAN, findBlock } from './blocks.ts';
import type { Change } from './changes.ts';
import { overlaps, type Range, readHead } from './lines.ts';
import type { Page } from './page.ts';
import { NEGATION } from './wording.ts';

/** Fewer words, such as `git add`, name a tool and not one use of it. */
const LEAST_WORDS = 3;

const listParts = (shell: string): string[] =>
  shell.split(/&&|\|\||[;\n]/).map((part) => part.replace(/\s+/g, ' ').trim());

const startsWithWords = (text: string, words: string): boolean => `${text} `.startsWith(`${words} `);

/** The offsets at which prose still names a command that was changed, or near its step, a flag that it lost. */
export function listOldMentions(
  page: Page,
  changes: readonly Change[],
  near: readonly Range[],
  exempt: readonly Range[],
): number[] {
  const now = changes.flatMap(({ to }) => listParts(to));
  const gone = changes.flatMap(({ placed }) => listParts(placed.statement.text)).filter((part) => !now.includes(part));
  const hasWord = (parts: readonly string[], word: string): boolean =>
    parts.some((part) => part.split(' ').includes(word));
  const isOld = (code: string, range: Range): boolean => {
    if (code.startsWith('-'))
      return near.some((each) => overlaps(each, range)) && hasWord(gone, code) && !hasWord(now, code);
    const isStart =
      gone.some((part) => startsWithWords(part, code)) && !now.some((part) => startsWithWords(part, code));
    return (isStart && code.split(' ').length >= LEAST_WORDS) || (code.includes(' ') && gone.includes(code));
  };
  // A span can't reach over a blank line, so one stray backtick spoils only its own paragraph.
  return [...page.text.matchAll(/(?:.+\n?)+/g)].flatMap(({ 0: paragraph, index: from }) =>
    [...paragraph.replace(/^.*(?:```|~~~).*$/gm, (line) => ' '.repeat(line.length)).matchAll(CODE_SPAN)].flatMap(
      ({ 0: span, index }) => {
        const range = { start: from + index, end: from + index + span.length };
        const isNamed = listParts(span.replace(/^`+|`+$/g, '')).some((code) => isOld(code, range));
        if (!isNamed || exempt.some((each) => overlaps(each, range))) return [];
        return findBlock(page, range.start)?.kind === 'code' || NEGATION.test(readHead(page.text, range.start))
          ? []
          : range.start;
      },
    ),
  );
}
