import { findOwnCaption } from './comments.ts';
import { applySplices, mergeCuts, type Range, readHead, readTail, type Splice } from './lines.ts';
import { endsInHeredoc, joinLines, mapLaterLines, parseShell } from './shell.ts';
import type { Snippet } from './snippet.ts';
import { type Placed, readIndent } from './statements.ts';

export interface Change {
  placed: Placed;
  to: string;
}

/** A snippet's shell with some of its statements changed. Undefined if that would not be valid. */
export function changeShell(
  { shell }: Snippet,
  changes: readonly Change[],
): { shell: string; splices: Splice[] } | undefined {
  const cut = changes.filter(({ to }) => to === '').map(({ placed }) => placed);
  const splices = changes.filter(({ to }) => to !== '').map(({ placed, to }) => replaceStatement(placed, to));
  if (cut.some(({ isNeeded }) => isNeeded) || !splices.every((each) => each !== undefined)) return undefined;
  splices.push(...mergeCuts(cut.map((each) => cutStatement(shell, each))));
  const next = applySplices(shell, splices);
  return next === undefined || (parseShell(shell) && !parseShell(next)) ? undefined : { shell: next, splices };
}

function replaceStatement({ snippet: { shell }, start, end }: Placed, to: string): Splice | undefined {
  const [indent, tail] = [readIndent(shell, start), readTail(shell, end)];
  const isOwnLine = readHead(shell, start) === indent && /^\s*(?:#|$)/.test(tail);
  const joined = isOwnLine || shell.slice(start, end).includes('\n') ? undefined : joinLines(to);
  const text = joined ?? mapLaterLines(to, (line) => line && indent + line);
  if (tail.trim() === '' || !endsInHeredoc(text)) return { start, end, text };
  return isOwnLine ? { start, end: end + tail.length, text: text.replace('\n', () => `${tail}\n`) } : undefined;
}

/** Takes its line and its comments with it, or else its `;`. */
export function cutStatement(shell: string, { start, end }: Range, floor = 0): Splice {
  const [head, tail] = [readHead(shell, start), readTail(shell, end)];
  if (!/^[\s;]*(?:#|$)/.test(tail))
    return { start, end: end + (/^\s*;(?!;)\s*/.exec(tail)?.[0].length ?? 0), text: '' };
  const joint = /\s*;\s*$/.exec(head)?.[0];
  if (joint) return { start: start - joint.length, end, text: '' };
  const from = findOwnCaption(shell, { start, end }, floor)?.start ?? start - head.length;
  const to = end + tail.length;
  // No blank line is left beside another, or at either end of a block.
  const [above, below] = [readHead(shell, Math.max(from - 1, 0)), readTail(shell, to + 1)];
  const isBlank = (line: string): boolean => /^[\s>]*$/.test(line);
  const isEdge = (line: string): boolean => /^[\s>]*(?:$|```|~~~)/.test(line);
  if (to + 1 < shell.length && isBlank(below) && isEdge(above))
    return { start: from, end: to + below.length + 2, text: '' };
  if (from > 0 && isBlank(above) && isEdge(below)) return { start: from - above.length - 1, end: to + 1, text: '' };
  return to < shell.length
    ? { start: from, end: to + 1, text: '' }
    : { start: Math.max(from - 1, 0), end: to, text: '' };
}
