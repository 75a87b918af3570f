import { type Block, findBlock, listBlocks, readMargin } from './blocks.ts';
import { cutStatement } from './changes.ts';
import { findLeadIn } from './guard.ts';
import { applySplices, contains, mergeCuts, overlaps, type Range, type Splice } from './lines.ts';
import { cutBlocks } from './outline.ts';
import type { Page } from './page.ts';
import { LABEL, listSentences, POINTS_BACK } from './sentences.ts';
import type { Snippet } from './snippet.ts';

/** What joins two commands of one sentence. */
const JOINT = /^(?:[,;]?\s+(?:and then|and|then|followed by|→|->|&&|\+)(?: run)?|[,;])\s+$/;

/**
 * Takes commands out of Markdown with the words that led up to them, which would still ask for them.
 * Undefined where those words also lead to a command that is `kept`.
 */
export function cutSteps(
  page: Page,
  cut: readonly Snippet[],
  kept: readonly Snippet[],
): { splices: Splice[]; stale: number[] } | undefined {
  const cuts: Range[] = [];
  const gone = new Set<Block>();
  const stale: number[] = [];
  const cutFrom = (block: Block, sentences: readonly Range[]): void => {
    const all = listSentences(page, block);
    const left = all.filter((each) => !sentences.some(({ start }) => start === each.start));
    if (left.length === 0) gone.add(block);
    else cuts.push(...sentences.map((each) => widenSentence(page, each, all, left)));
    if (sentences.length > 0)
      stale.push(...left.filter((each) => !kept.some((other) => overlaps(each, other))).map(({ start }) => start));
  };
  for (const block of new Set(cut.map(({ start }) => findBlock(page, start)))) {
    if (!block) return undefined;
    const [own, others] = [cut.filter((each) => contains(block, each)), kept.filter((each) => contains(block, each))];
    if (own.some(({ holder }) => holder?.kind !== (block.kind === 'code' ? 'block' : 'span'))) return undefined;
    if (block.kind === 'code') {
      const lines = mergeCuts(own.map((each) => cutStatement(page.text, each, block.start)));
      const lead = findLeadIn(page, block);
      if (others.length > 0 || !isEmptied(page, block, lines)) cuts.push(...lines);
      else gone.add(block);
      const last = lead && listSentences(page, lead).at(-1);
      if (!lead || !last || !gone.has(block)) continue;
      const isFree = !kept.some((each) => overlaps(each, last));
      if (isFree && /[^.!?*_][*_]*$/.test(page.text.slice(last.start, last.end))) cutFrom(lead, [last]);
      else stale.push(last.start);
    } else if (block.kind === 'paragraph') {
      const sentences = listSentences(page, block);
      const holding = sentences.filter((sentence) => own.some((each) => contains(sentence, each)));
      const shared = holding.filter((sentence) => others.some((each) => contains(sentence, each)));
      for (const sentence of shared) {
        const spans = cutSpans(page, sentence, own, others);
        if (!spans) return undefined;
        cuts.push(...spans);
      }
      const whole = holding.filter((each) => !shared.includes(each));
      const goesOn = (each: Range, at: number): boolean =>
        whole.some((other) => other === sentences[at - 1]) &&
        POINTS_BACK.test(page.text.slice(each.start, each.end)) &&
        !others.some((other) => contains(each, other));
      cutFrom(
        block,
        sentences.filter((each, at) => whole.includes(each) || goesOn(each, at)),
      );
    } else if (block.kind === 'row' && others.length === 0) gone.add(block);
    else return undefined;
  }
  const outline = cutBlocks(page, gone);
  const isLeft = (at: number): boolean =>
    !listBlocks(page).some((each) => gone.has(each) && contains(each, { start: at, end: at }));
  return { splices: [...mergeCuts(cuts), ...outline.splices], stale: [...stale.filter(isLeft), ...outline.stale] };
}

/** Whether only its fences and comments would be left. */
function isEmptied({ text }: Page, block: Block, cuts: readonly Splice[]): boolean {
  const own = cuts.map((each) => ({ ...each, start: each.start - block.start, end: each.end - block.start }));
  const left = applySplices(text.slice(block.start, block.end), own) ?? '';
  return left.split('\n').every((line) => /^(?:#|```|~~~|$)/.test(line.slice(readMargin(line, 0).length)));
}

/** With the space that sets it off, and without the name of a step that goes on. */
function widenSentence({ text }: Page, own: Range, all: readonly Range[], left: readonly Range[]): Range {
  const next = left.find(({ start }) => start > own.start);
  if (!next) return { start: left.at(-1)?.end ?? own.start, end: own.end };
  const label = own.start === all[0]?.start ? (LABEL.exec(text.slice(own.start, own.end))?.[0] ?? '') : '';
  return { start: own.start + label.length, end: next.start };
}

/** From a plain series, such as "`a`, `b`, then `c`". */
function cutSpans(
  { text }: Page,
  sentence: Range,
  cut: readonly Snippet[],
  kept: readonly Snippet[],
): Range[] | undefined {
  const toSpans = (some: readonly Snippet[]): Range[] =>
    some.flatMap(({ holder }) => (holder && contains(sentence, holder) ? holder : []));
  const [own, others] = [toSpans(cut), toSpans(kept)];
  if (own.some((each) => others.some((other) => overlaps(each, other)))) return undefined;
  const all = [...own, ...others].sort((a, b) => a.start - b.start);
  const cuts = own.map((span) => {
    const isLeading = others.every(({ start }) => start > span.start);
    const neighbour = all[all.indexOf(span) + (isLeading ? 1 : -1)] ?? span;
    const joint = isLeading ? text.slice(span.end, neighbour.start) : text.slice(neighbour.end, span.start);
    const isBare = isLeading || /^(?:[.,;:)]|\s+(?:and|then|→|->)|\s*$)/.test(text.slice(span.end, sentence.end));
    if (!JOINT.test(joint) || !isBare) return undefined;
    return isLeading ? { start: span.start, end: neighbour.start } : { start: neighbour.end, end: span.end };
  });
  return cuts.every((each) => each !== undefined) ? cuts : undefined;
}
