import { applySplices, readHead, readTail, type Splice } from './lines.ts';
import { endsInHeredoc, joinLines, mapLaterLines, parseShell } from './shell.ts';
import type { Snippet } from './snippet.ts';
import { type Placed, readIndent } from './statements.ts';

export interface Change {
  placed: Placed;
  to: string;
}

/** A snippet's shell with some of its statements changed. Undefined if that would not be valid. */
export function changeShell({ shell }: Snippet, changes: readonly Change[]): string | undefined {
  const splices = changes.map(({ placed, to }) => (to === '' ? cutStatement(placed) : replaceStatement(placed, to)));
  if (!splices.every((each) => each !== undefined)) return undefined;
  const next = applySplices(shell, splices);
  return next === undefined || (parseShell(shell) && !parseShell(next)) ? undefined : next;
}

function replaceStatement({ snippet: { shell }, start, end }: Placed, to: string): Splice | undefined {
  const [indent, tail] = [readIndent(shell, start), readTail(shell, end)];
  const isOwnLine = readHead(shell, start) === indent && /^\s*(?:#|$)/.test(tail);
  const joined = isOwnLine || shell.slice(start, end).includes('\n') ? undefined : joinLines(to);
  const text = joined ?? mapLaterLines(to, (line) => line && indent + line);
  if (tail.trim() === '' || !endsInHeredoc(text)) return { start, end, text };
  return isOwnLine ? { start, end: end + tail.length, text: text.replace('\n', () => `${tail}\n`) } : undefined;
}

/** Takes its line and its comment with it, or else its `;`. */
function cutStatement({ snippet: { shell }, start, end, isNeeded }: Placed): Splice | undefined {
  if (isNeeded) return undefined;
  const [head, tail] = [readHead(shell, start), readTail(shell, end)];
  if (!/^[\s;]*(?:#|$)/.test(tail)) return { start, end: end + tail.search(/[^\s;]|(?<=;\s*);/), text: '' };
  if (head.trim() !== '') return { start: start - (/[\s;]*$/.exec(head)?.[0].length ?? 0), end, text: '' };
  const [from, to] = [start - head.length, end + tail.length];
  return to < shell.length
    ? { start: from, end: to + 1, text: '' }
    : { start: Math.max(from - 1, 0), end: to, text: '' };
}
