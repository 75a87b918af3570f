import { PROMPT } from '../../commands/statements.ts';
import { blankMarkers, CODE_SPAN, findBlock, readMargin } from './blocks.ts';
import { contains, countBreaks, findLineEnd, overlaps, type Range, readHead, readTail } from './lines.ts';
import type { Page } from './page.ts';
import { endsInHeredoc, joinLines, parseShell } from './shell.ts';
import type { Snippet } from './snippet.ts';
import { listSpellings } from './spelling.ts';

/** Longer than this, a command of several lines reads better in a fence than joined in a span. */
const MAX_SPAN_CHARS = 160;

/** Where a command stands that starts on a line. `taken` are the ranges of that line's earlier commands. */
export function findInMarkdown(
  page: Page,
  { line, text: shell }: { line: number; text: string },
  taken: readonly Range[],
): Snippet | undefined {
  const found = listSpellings(page.text, shell, { start: page.findOffset(line), end: page.findOffset(line + 1) })
    .filter((range) => !taken.some((each) => overlaps(each, range)))
    .flatMap((range) => toSnippet(page, range, shell) ?? []);
  // `git push` may also be the start of `git push --tags` on the same line.
  return found.find(({ end }) => /^\s*(?:[`;}<#]|$)/.test(readTail(page.text, end))) ?? found[0];
}

function toSnippet(page: Page, range: Range, shell: string): Snippet | undefined {
  const { text } = page;
  const block = findBlock(page, range.start) ?? {
    kind: undefined,
    start: range.start - readHead(text, range.start).length,
    end: findLineEnd(text, range.end),
  };
  const head = readHead(text, range.start);
  // In a fence, only a line of prose or a loader's mark makes a span.
  const from = block.kind === 'code' ? range.start - head.length : block.start;
  const span = [...text.slice(from, block.end).matchAll(CODE_SPAN)]
    .map(({ 0: written, index }) => ({ start: from + index, end: from + index + written.length }))
    .find((each) => each.start < range.start && contains(each, range));
  const about = { page, ...range, shell };
  if (span) {
    const isLoaded = text[span.start - 1] === '!';
    const write: Snippet['write'] = (next) => writeInSpan(about, span, next, isLoaded);
    return { ...about, place: isLoaded ? 'hook' : 'inline', holder: { ...span, kind: 'span' }, write };
  }
  if (/!\{[^}]*$|<code>[^<]*$/.test(head)) {
    const isLoaded = !head.includes('<code>');
    const write: Snippet['write'] = (next) => writeOneLine(range, next);
    return { ...about, place: isLoaded ? 'hook' : 'inline', write };
  }
  if (block.kind !== 'code' && readTail(text, range.end).trim() !== '') return undefined;
  const isLoaded = /(?:```|~~~)!/.test(readTail(text, block.start));
  const holder = block.kind === 'code' ? ({ ...block, kind: 'block' } as const) : undefined;
  return { ...about, place: isLoaded ? 'hook' : 'fence', holder, write: (next) => writeInBlock(about, next) };
}

type Found = Pick<Snippet, 'page' | 'start' | 'end' | 'shell'>;
type Written = ReturnType<Snippet['write']>;

function writeOneLine({ start, end }: Range, shell: string): Written {
  const text = joinLines(shell);
  return text === undefined ? undefined : [{ start, end, text }];
}

function writeInSpan({ page, start, end }: Found, span: Range, shell: string, isLoaded: boolean): Written {
  const { text } = page;
  const block = findBlock(page, start);
  const joined = joinLines(shell);
  const isLong = shell.includes('\n') && (joined?.length ?? Infinity) > MAX_SPAN_CHARS;
  const [before, after] = [text.slice(span.start, start), text.slice(end, span.end)];
  const isLast = block?.kind === 'paragraph' && !text.slice(span.end, block.end).includes('`');
  if (isLong && isLast && !isLoaded && /^[`$ ]*$/.test(before + after)) return moveToFence(page, block, span, shell);
  if (joined === undefined) return undefined;
  const inner = block?.kind === 'row' ? joined.replaceAll('|', '\\|') : joined;
  if (!inner.includes('`')) return [{ start, end, text: inner }];
  if (isLoaded) return undefined;
  const marks = chooseMarks(inner, 1);
  const whole = (before.replace(/^`+/, '') + inner + after.replace(/`+$/, '')).trim();
  return [{ ...span, text: `${marks} ${whole} ${marks}` }];
}

/** More backticks than any run in the code. */
const chooseMarks = (code: string, least: number): string =>
  '`'.repeat(Math.max(least, ...[...code.matchAll(/`+/g)].map(([run]) => run.length + 1)));

function moveToFence({ text }: Page, paragraph: Range, span: Range, shell: string): Written {
  const margin = blankMarkers(readMargin(text, paragraph.start));
  const marks = chooseMarks(shell, 3);
  const fence = ['', '', `${marks}bash`, ...shell.split('\n'), marks]
    .map((line, at) => (at === 0 ? '' : line === '' ? margin.trimEnd() : margin + line))
    .join('\n');
  const lead = text.slice(paragraph.start, span.start);
  const rest = { start: span.end, end: paragraph.end };
  if (!/^\.?\s*$/.test(text.slice(rest.start, rest.end))) {
    return [
      { ...span, text: 'the commands below' },
      { start: rest.end, end: rest.end, text: fence },
    ];
  }
  if (/:\W*$/.test(lead)) return [{ start: paragraph.start + lead.trimEnd().length, end: rest.end, text: fence }];
  const words = lead === readMargin(text, paragraph.start) ? 'Run this:' : 'this:';
  return [{ start: span.start, end: rest.end, text: words + fence }];
}

function writeInBlock({ page: { text }, start, end, shell: old }: Found, shell: string): Written {
  const [head, tail] = [readHead(text, start), readTail(text, end)];
  const [indent = ''] = /^[ \t>]*/.exec(head) ?? [];
  const prompt = head.slice(indent.length);
  const isOwnLine = prompt === '' || `${prompt}x`.replace(PROMPT, '') === 'x';
  const isComment = /^\s*(?:#|$)/.test(tail);
  if (!old.includes('\n') && !(isOwnLine && isComment)) return writeOneLine({ start, end }, shell);
  // A line that stays is kept as it was written.
  const [oldLines, written] = [old.split('\n'), text.slice(start, end).split('\n')];
  const margin = findFenceMargin(oldLines, written) ?? findOwnMargin(text, start, indent, shell);
  const tops = new Set(parseShell(shell)?.commands.map(({ pos }) => countBreaks(shell.slice(0, pos))));
  const lines = shell.split('\n').map((line, at) => {
    if (at === 0) return line;
    if (tops.has(at)) return indent + (isOwnLine ? prompt : '') + line;
    const kept = oldLines.length === written.length ? written[oldLines.indexOf(line, 1)] : undefined;
    return kept ?? (line === '' ? margin.trimEnd() : margin + line);
  });
  if (tail.trim() === '' || !endsInHeredoc(shell)) return [{ start, end, text: lines.join('\n') }];
  if (!isComment) return undefined;
  return [{ start, end: end + tail.length, text: [lines[0] + tail, ...lines.slice(1)].join('\n') }];
}

/** What Markdown took from the later lines of a command. */
function findFenceMargin(lines: readonly string[], written: readonly string[]): string | undefined {
  const at = lines.findIndex((line, index) => index > 0 && line.trim() !== '');
  return written[at]?.slice(0, -(lines[at]?.length ?? 0));
}

/** A heredoc must end at the fence's own margin, however far its command is indented. */
function findOwnMargin(text: string, at: number, indent: string, shell: string): string {
  if (!shell.includes('<<')) return indent;
  const fence = [...text.slice(0, at).matchAll(/^(.*?)(?:```|~~~)/gm)].at(-1)?.[1];
  return fence !== undefined && fence.length < indent.length ? blankMarkers(fence) : indent;
}
