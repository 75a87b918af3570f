import { findLineEnd, findLineStart, type Range, readHead, readTail } from './lines.ts';

const COMMENT = /^[ \t>]*#(?!!)/;

/** The whole lines directly above an offset that pass a test, nearest first. `floor` is the first offset to look at. */
export function listLinesAbove(text: string, at: number, floor: number, test = COMMENT): Range[] {
  const lines: Range[] = [];
  for (let end = findLineStart(text, at) - 1; end > floor; end = findLineStart(text, end) - 1) {
    if (!test.test(readHead(text, end))) break;
    lines.push({ start: findLineStart(text, end), end });
  }
  return lines;
}

/** The comment above a statement's lines, unless it also heads the statement below. */
export function findOwnCaption(text: string, { start, end }: Range, floor = 0): Range | undefined {
  const next = readTail(text, findLineEnd(text, end) + 1);
  const isLast = /^[ \t>]*(?:#|$|```|~~~|(?:fi|done|else)\b|\})/.test(next);
  return isLast ? listLinesAbove(text, start, floor).at(-1) : undefined;
}
