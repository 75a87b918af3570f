import { type Block, maskCode, readMargin } from './blocks.ts';
import type { Range } from './lines.ts';
import type { Page } from './page.ts';

const SENTENCE_GAP = /(?<=[.!?][*_)"”]*)(?<!\b(?:e\.g|i\.e|vs|etc)\.)\s[\s>]*(?=[*_]*[\p{Lu}\0])/gu;
const CELL_GAP = /\s*(?<!\\)\|\s*/g;

/** The sentences of a paragraph or heading, or the cells of a row, without their margins. */
export function listSentences({ text }: Page, block: Block): Range[] {
  const from = block.start + readMargin(text, block.start).length;
  const masked = maskCode(text.slice(from, block.end)).trimEnd();
  const gaps = [...masked.matchAll(block.kind === 'row' ? CELL_GAP : SENTENCE_GAP)];
  const starts = [0, ...gaps.map(({ 0: gap, index }) => index + gap.length)];
  return starts
    .map((start, at) => ({ start: from + start, end: from + (gaps[at]?.index ?? masked.length) }))
    .filter(({ start, end }) => start < end);
}

export const findSentence = (page: Page, block: Block, at: number): Range | undefined =>
  listSentences(page, block).findLast(({ start }) => start <= at);

/** A sentence that goes on about the step before it. */
export const POINTS_BACK = /^[*_(]*(?:Note[*_:]* +)?(?:This|That|It)\b/i;

/** A step's name, such as `**Clean up**:` or `Step 3 -`. */
export const LABEL = /^(?:\*\*[^*\n]+(?::\*\*|\*\*:|\*\* [-–—])|(?:Step|Phase) \d+(?::| [-–—]))(?:\s[\s>]*|$)/;
