import { type Block, blankMarkers, findBlock, listBlocks, readMargin } from './blocks.ts';
import { type Range, readHead, type Splice } from './lines.ts';
import type { Page } from './page.ts';
import { findSentence, LABEL, listSentences } from './sentences.ts';
import type { Snippet } from './snippet.ts';

/** A lead-in that opens with the step's name or its condition. The guard belongs under that. */
const SETTING = /^(?:\*\*|(?:If|When|Once|After|For|Unless)\b)/;

/** The paragraph that introduces a block of code. */
export function findLeadIn(page: Page, code: Range): Block | undefined {
  const before = listBlocks(page).findLast(({ end }) => end < code.start);
  const isNext = before && /^[\s>]*$/.test(page.text.slice(before.end, code.start));
  const opensItem = /[^\s>]/.test(readMargin(page.text, code.start));
  return isNext && !opensItem && before.kind === 'paragraph' ? before : undefined;
}

/** Puts a sentence before a step, in the step's own paragraph or list item. Undefined where no model would read it. */
export function placeGuard({ page, place, holder, start }: Snippet, sentence: string): Splice | undefined {
  const block = findBlock(page, start);
  if (!block || (place !== 'fence' && place !== 'inline')) return undefined;
  const { text } = page;
  if (block.kind === 'heading') return { start: block.end, end: block.end, text: `\n\n${sentence}` };
  if (block.kind !== 'code') {
    const own = findSentence(page, block, holder?.start ?? start);
    const words = block.kind === 'row' ? sentence.replaceAll('|', '\\|') : sentence;
    return own && putBefore(text, own, words, holder?.start ?? start);
  }
  const lead = findLeadIn(page, block);
  const last = lead && listSentences(page, lead).at(-1);
  const said = last ? text.slice(last.start, last.end) : '';
  // Nothing may come between "Run this:" and its fence.
  const rest = said.replace(LABEL, '');
  if (last && /:[*_]*$/.test(rest) && (!SETTING.test(rest) || /\brun:$/.test(rest))) {
    return putBefore(text, last, sentence, last.end);
  }
  const margin = readMargin(text, block.start);
  const blank = blankMarkers(margin);
  const isFenced = /^(?:```|~~~)/.test(text.slice(block.start + margin.length));
  if (!isFenced)
    return { start: block.start, end: block.start, text: `${blank.replace(/(?: {4}|\t)$/, '')}${sentence}\n\n` };
  const isTight = block.start > 0 && margin === blank && /[^\s>]/.test(readHead(text, block.start - 1));
  const gap = `${blank.trimEnd()}\n`;
  return {
    start: block.start,
    end: block.start + margin.length,
    text: `${isTight ? gap : ''}${margin}${sentence}\n${gap}${blank}`,
  };
}

function putBefore(text: string, step: Range, sentence: string, limit: number): Splice {
  const label = LABEL.exec(text.slice(step.start, limit))?.[0] ?? '';
  const start = step.start + label.length;
  const [first = ''] = /^\p{Ll}(?=\p{Ll}*[ ,:])/u.exec(text.slice(start, step.end)) ?? [];
  // After a sentence, a bare command needs a verb.
  const verb = /^`[^`]+`(?:[.,;]|$| (?:to|and|then)\b)/.test(text.slice(start, step.end)) ? 'Then run ' : '';
  return { start, end: start + first.length, text: `${sentence} ${verb}${first.toUpperCase()}` };
}
