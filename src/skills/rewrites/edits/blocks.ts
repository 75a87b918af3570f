import type { Nodes } from 'mdast';
import { memoizeByObject } from '../../../system/memoize.ts';
import { isolateTags } from '../../commands/tags.ts';
import { parseMarkdown } from '../../markdown.ts';
import { countBreaks, findLineEnd, findLineStart, type Range, readTail } from './lines.ts';
import type { Page } from './page.ts';

/** Whole lines of a Markdown page, without the last one's ending. */
export interface Block extends Range {
  kind: 'code' | 'heading' | 'row' | 'paragraph';
}

const FENCE = /^[\s>]*(?:(?:[-*+]|\d+[.)])\s+)*(?:```|~~~)/;
/** What stands before the text of a line: indent, quotation marks and list markers. */
export const MARGIN = /^(?:[ \t>]|(?:[-*+]|\d+[.)])[ \t]+(?:\[[ xX]\] )?)*/;
export const CODE_SPAN = /(?<![`\\])(`+)(?!`)[\s\S]*?(?<!`)\1(?!`)/g;

export const readMargin = (text: string, at: number): string =>
  MARGIN.exec(readTail(text, findLineStart(text, at)))?.[0] ?? '';

/** The margin of the later lines of the same list item or quotation. */
export const blankMarkers = (margin: string): string => margin.replace(/\[[ xX]\] $/, '').replace(/[^\s>]/g, ' ');

/** Offsets stay the same. */
export const maskCode = (text: string): string => text.replace(CODE_SPAN, (code) => '\0'.repeat(code.length));

export const readFrontmatter = (text: string): string =>
  /^---[ \t]*\n[\s\S]*?\n(?=---[ \t]*(?:\n|$))/.exec(text)?.[0] ?? '';

/** In order. The frontmatter, rules and lines of HTML tags are in none. */
export const listBlocks = memoizeByObject(({ text }: Page): Block[] => {
  const frontmatter = readFrontmatter(text);
  const lines = isolateTags(text.split('\n')).fill('', 0, frontmatter ? countBreaks(frontmatter) + 1 : 0);
  const kinds = new Map<number, { kind: Block['kind']; last: number }>();
  let codeEnd: number | undefined;
  const visit = (node: Nodes): void => {
    const at = (node.position?.start.line ?? 1) - 1;
    if (node.type === 'code') {
      const after = at + countBreaks(node.value) + (node.value === '' ? 0 : 1);
      const isFenced = FENCE.test(lines[at - 1] ?? '') && codeEnd !== at - 1;
      const isClosed = isFenced && FENCE.test(lines[after] ?? '');
      codeEnd = isClosed ? after : after - 1;
      kinds.set(isFenced ? at - 1 : at, { kind: 'code', last: codeEnd });
    } else if (node.type === 'heading') kinds.set(at, { kind: 'heading', last: at });
    else if (node.type === 'tableRow') kinds.set(at, { kind: 'row', last: at });
    else if (node.type === 'paragraph') kinds.set(at, { kind: 'paragraph', last: at });
    else if ('children' in node) node.children.forEach(visit);
  };
  parseMarkdown(lines.join('\n')).forEach(visit);
  const starts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  const goesOn = (at: number): boolean =>
    !kinds.has(at) && !/^[\s>]*(?:$|<[?!]|[-=*_ ]+$)/.test(lines[at] ?? '') && !FENCE.test(lines[at] ?? '');
  return [...kinds].map(([first, found]) => {
    let { last } = found;
    while (found.kind === 'paragraph' && goesOn(last + 1)) last++;
    return { kind: found.kind, start: starts[first] ?? 0, end: findLineEnd(text, starts[last] ?? text.length) };
  });
});

export const findBlock = (page: Page, at: number): Block | undefined =>
  listBlocks(page).find(({ start, end }) => start <= at && at <= end);
