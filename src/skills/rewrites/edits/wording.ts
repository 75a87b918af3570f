import type { Mend } from '../rule.ts';
import { type Block, findBlock, listBlocks, maskCode } from './blocks.ts';
import { listLinesAbove } from './comments.ts';
import { findLeadIn } from './guard.ts';
import { findLineEnd, overlaps, type Range, readHead, readTail, type Splice } from './lines.ts';
import type { Page } from './page.ts';
import { listSentences, POINTS_BACK } from './sentences.ts';
import type { Snippet } from './snippet.ts';

/** Words that tell of a step. */
export interface Remark extends Range {
  kind: 'prose' | 'heading' | 'comment' | 'echo';
}

/** What follows it stays true when the step no longer does that. */
export const NEGATION = /\b(?:never|not|don['’]t|avoid|without|instead of|rather than)\b[^.,;:—]*$/i;
const ECHO = /^[ \t>]*(?:echo|printf|log\w*|info) +(?:-\w+ +)?(?=["'])/;
const COMMENT_OR_ECHO = new RegExp(`^[ \\t>]*#(?!!)|${ECHO.source}`);
const SMALL_WORDS = /^(?:a|an|and|by|for|in|of|on|or|the|to|with)$/;
/** A heading is about a step that is at most this many blocks below it. */
const HEADING_REACH = 4;

/** The sentences, heading, comments and messages around a step, which lies at `range` of the page. */
export function listRemarks({ page, holder, place }: Snippet, range: Range): Remark[] {
  const block = holder && findBlock(page, range.start);
  const isShell = place === 'script' || holder?.kind === 'block';
  const inShell = isShell ? listShellRemarks(page.text, range, holder ?? { start: 0, end: page.text.length }) : [];
  return block ? [...inShell, ...listProse(page, block, range), ...findHeading(page, block)] : inShell;
}

function listShellRemarks(text: string, { start, end }: Range, within: Range): Remark[] {
  const below = { start: findLineEnd(text, end) + 1, end: findLineEnd(text, findLineEnd(text, end) + 1) };
  const isReported = below.end <= within.end && ECHO.test(text.slice(below.start, below.end));
  const lines = [...listLinesAbove(text, start, within.start, COMMENT_OR_ECHO), ...(isReported ? [below] : [])];
  const remarks = lines.flatMap((line): Remark[] => {
    const written = text.slice(line.start, line.end);
    const at = ECHO.exec(written)?.[0].length;
    if (at === undefined) return [{ ...line, kind: 'comment' }];
    // What is piped or redirected is data.
    const close = written.indexOf(written[at] ?? '', at + 1);
    const isMessage = close > 0 && /^\s*(?:>&2)?\s*$/.test(written.slice(close + 1));
    return isMessage ? [{ start: line.start + at + 1, end: line.start + close, kind: 'echo' }] : [];
  });
  const isBeside = /^[\s;]*#/.test(readTail(text, end));
  return isBeside ? [...remarks, { start: end, end: findLineEnd(text, end), kind: 'comment' }] : remarks;
}

function listProse(page: Page, block: Block, step: Range): Remark[] {
  const pointsBack = ({ start, end }: Range): boolean => POINTS_BACK.test(page.text.slice(start, end));
  const toRemark = (range: Range): Remark => ({ ...range, kind: block.kind === 'heading' ? 'heading' : 'prose' });
  if (block.kind === 'code') {
    const lead = findLeadIn(page, block);
    const next = listBlocks(page).find(({ start }) => start > block.end);
    const after = next?.kind === 'paragraph' ? listSentences(page, next).slice(0, 1).filter(pointsBack) : [];
    return [...(lead ? listSentences(page, lead) : []), ...after].map(toRemark);
  }
  const sentences = listSentences(page, block);
  const own = sentences.findLastIndex(({ start }) => start <= step.start);
  // A sentence with a command of its own is about that one.
  const isAbout = (each: Range, at: number): boolean =>
    at === own ||
    block.kind === 'row' ||
    (at === own + 1 ? pointsBack(each) : at === own - 1 && !page.text.slice(each.start, each.end).includes('`'));
  return sentences.filter(isAbout).map(toRemark);
}

function findHeading(page: Page, block: Block): Remark[] {
  const above = listBlocks(page)
    .filter(({ end }) => end < block.start)
    .slice(-HEADING_REACH);
  const at = above.findLastIndex(({ kind }) => kind === 'heading');
  const heading = above[at];
  const isTitle = heading && page.text.startsWith('# ', heading.start);
  const isOthers = above.slice(at).some(({ kind }) => kind === 'code');
  return heading && !isTitle && !isOthers ? [{ ...heading, kind: 'heading' }] : [];
}

/** Swaps the false words of some remarks. Gives the offsets of those that a plain swap can't put right. */
export function swapWords(
  { text }: Page,
  remarks: readonly Remark[],
  wording: NonNullable<Mend['wording']>,
  taken: readonly Range[],
): { splices: Splice[]; stale: number[] } {
  const splices: Splice[] = [];
  const stale: number[] = [];
  for (const remark of remarks) {
    const { plain, offsets } = stripMarks(text, remark);
    for (const { match, to } of wording) {
      const everywhere = new RegExp(match, `${match.flags.replace(/[gy]/g, '')}g`);
      for (const { 0: old, index } of plain.matchAll(everywhere)) {
        const range = { start: offsets[index] ?? 0, end: (offsets[index + old.length - 1] ?? 0) + 1 };
        const isSettled = [...taken, ...splices].some((each) => overlaps(each, range));
        if (old === '' || isSettled || NEGATION.test(plain.slice(0, index))) continue;
        const sticky = Object.assign(new RegExp(match, `${match.flags.replace(/[gy]/g, '')}y`), { lastIndex: index });
        const swapped = to === undefined ? undefined : plain.replace(sticky, to);
        const words = swapped?.slice(index, swapped.length - (plain.length - index - old.length));
        const splice = words === undefined ? undefined : fitWords(text, remark, range, words);
        if (splice) splices.push(splice);
        else stale.push(range.start);
      }
    }
  }
  return { splices, stale };
}

/** Without code, marks of emphasis or the margin of a wrapped line, and with where each character was. */
function stripMarks(text: string, { start, end }: Range): { plain: string; offsets: number[] } {
  const kept = [...maskCode(text.slice(start, end)).matchAll(/\n[ \t>]*|(\*+|(?<!\w)_+|_+(?!\w))|[\s\S]/g)].filter(
    ([, mark]) => !mark,
  );
  return {
    plain: kept.map(([each]) => (each.startsWith('\n') ? ' ' : each)).join(''),
    offsets: kept.map(({ index }) => start + index),
  };
}

function fitWords(text: string, remark: Remark, range: Range, words: string): Splice | undefined {
  const old = text.slice(range.start, range.end);
  if (old.includes('`') || (remark.kind === 'echo' && /["'`$\\]/.test(words))) return undefined;
  if (remark.kind === 'heading' && isLinked(text, remark)) return undefined;
  const line = text.slice(remark.start, remark.end);
  const isTitleCase = remark.kind !== 'comment' && /^\p{Lu}\p{Ll}/u.test(old) && isInTitleCase(old, text, range, line);
  const capitalise = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);
  const cased = isTitleCase
    ? words.replace(/\p{L}+/gu, (word) => (SMALL_WORDS.test(word) ? word : capitalise(word)))
    : words;
  const opens = !/\p{L}[\s*_]*$/u.test(text.slice(remark.start, range.start));
  const fitted = opens && /^\p{Lu}/u.test(old) ? capitalise(cased) : cased;
  // Emphasis that starts or ends among the old words goes with them.
  const marks = old.match(/\*+|(?<![a-z])_+|_+(?![a-z])/gi) ?? [];
  if (marks.length % 2 === 0) return { ...range, text: fitted };
  const [first = '', last = ''] = [marks[0], marks.at(-1)];
  if (readHead(text, range.start).endsWith(first)) return { ...range, start: range.start - first.length, text: fitted };
  return text.startsWith(last, range.end) ? { ...range, end: range.end + last.length, text: fitted } : undefined;
}

/** A capital that no sentence needs shows it. */
function isInTitleCase(old: string, text: string, { start }: Range, line: string): boolean {
  return / \p{Lu}\p{Ll}/u.test(old) || (/\p{L} $/u.test(readHead(text, start)) && line.length < 100);
}

/** A link to a heading would break if its words changed. */
function isLinked(text: string, { start, end }: Range): boolean {
  const words = text
    .slice(start, end)
    .toLowerCase()
    .replace(/[^\p{L}\d -]/gu, '')
    .trim();
  return text.includes(`(#${words.replaceAll(' ', '-')})`);
}
