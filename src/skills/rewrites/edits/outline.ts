import { type Block, listBlocks, readMargin } from './blocks.ts';
import { countBreaks, overlaps, type Range, type Splice } from './lines.ts';
import type { Page } from './page.ts';

/** A list item, a row or a heading that has a number, which `digits` spell. */
interface Numbered {
  block: Block;
  /** Equal for the members of one series. */
  prefix: string;
  number: number;
  digits: Range;
}

const NUMBER = /^([ \t>]*(?=\d+[.)]\s)|[ \t>]*\| *(?=\d+ *\|)|#+ +(?:(?:Step|Phase) +)?(?=\d+(?:[.:)]?\s|$)))(\d+)/i;
const MARKER = /[^\s>]/;

/** Takes whole blocks out, with the headings that they leave empty, and keeps the numbers of the rest in order. */
export function cutBlocks(page: Page, blocks: ReadonlySet<Block>): { splices: Splice[]; stale: number[] } {
  const { text } = page;
  const all = listBlocks(page);
  const gone = new Set(blocks);
  for (const [at, block] of all.entries()) {
    const depth = readDepth(text, block);
    const end = all.findIndex((each, index) => index > at && readDepth(text, each) <= depth);
    const section = depth > 1 && block.kind === 'heading' ? all.slice(at + 1, end < 0 ? undefined : end) : [];
    if (section.length > 0 && section.every((each) => gone.has(each))) gone.add(block);
  }
  const cuts: Splice[] = [];
  const heirs = new Set<Block>();
  for (let at = 0; at < all.length; at++) {
    const first = all[at];
    if (!first || !gone.has(first)) continue;
    const follows = (next: Block | undefined): next is Block =>
      next !== undefined && /^[\s>]*$/.test(text.slice(all[at]?.end, next.start));
    while (follows(all[at + 1]) && gone.has(all[at + 1] as Block)) at++;
    const [margin, next] = [readMargin(text, first.start), all[at + 1]];
    const nextMargin = next ? readMargin(text, next.start) : '';
    // What is left of a list item takes over its marker.
    if (follows(next) && MARKER.test(margin) && !MARKER.test(nextMargin) && nextMargin.length >= margin.length) {
      cuts.push({ start: first.start + margin.length, end: next.start + nextMargin.length, text: '' });
      heirs.add(first);
    } else cuts.push(cutLines(text, { start: first.start, end: all[at]?.end ?? first.end }));
  }
  const moved = renumber(text, all, (block) => gone.has(block) && !heirs.has(block));
  const splices = [...cuts, ...moved.splices];
  const stale = [...text.matchAll(/\b(?:step|phase)s? (\d+)/gi)].flatMap(({ 0: words, 1: number, index }) => {
    const range = { start: index, end: index + words.length };
    return moved.numbers.has(Number(number)) && !splices.some((each) => overlaps(each, range)) ? index : [];
  });
  return { splices, stale };
}

const readDepth = (text: string, { kind, start }: Block): number =>
  kind === 'heading' ? (/^#+/.exec(text.slice(start, start + 6))?.[0].length ?? 1) : Number.POSITIVE_INFINITY;

/** Of the gaps above and below, the wider stays. */
function cutLines(text: string, { start, end }: Range): Splice {
  let from = start;
  while (from > 0 && /[\s>]/.test(text[from - 1] ?? '')) from--;
  const above = text.slice(from, start).replace(/^[^\n]*/, '');
  const below = /^(?:\n[ \t>]*(?=\n|$))*\n?/.exec(text.slice(end))?.[0] ?? '';
  const isLast = end + below.length === text.length;
  if (start === 0 || (!isLast && countBreaks(above) >= countBreaks(below)))
    return { start, end: end + below.length, text: '' };
  return { start: start - above.length, end, text: '' };
}

/** `numbers` are those that now mean another step, or none. */
function renumber(
  text: string,
  blocks: readonly Block[],
  isGone: (block: Block) => boolean,
): { splices: Splice[]; numbers: Set<number> } {
  const splices: Splice[] = [];
  const numbers = new Set<number>();
  const series = new Map<string, { last: number; shift: number }>();
  for (const { block, prefix, number, digits } of blocks.flatMap((each) => readNumber(text, each) ?? [])) {
    const earlier = series.get(prefix);
    // A list that numbers every item 1 needs no change.
    const shift = earlier && number === earlier.last + 1 ? earlier.shift : 0;
    series.set(prefix, { last: number, shift: shift + Number(isGone(block)) });
    if (shift > 0 || isGone(block)) numbers.add(number);
    if (shift > 0 && !isGone(block)) splices.push({ ...digits, text: String(number - shift) });
  }
  return { splices, numbers };
}

function readNumber(text: string, block: Block): Numbered | undefined {
  const [, prefix = '', digits] = NUMBER.exec(text.slice(block.start, block.end)) ?? [];
  const start = block.start + prefix.length;
  return digits ? { block, prefix, number: Number(digits), digits: { start, end: start + digits.length } } : undefined;
}
