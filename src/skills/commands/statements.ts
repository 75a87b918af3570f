import { parse } from 'unbash';
import { isKnownCommand, looksLikeCommand } from './programs.ts';
import { fullEnd, isTooDeep, maskPlaceholders, parseWhole } from './syntax.ts';

export interface ShellStatement {
  /** Lines from the start of the source, from 0. */
  offset: number;
  text: string;
  /** The comments and labels since the statement before. */
  above: string[];
  /** The comment at the end of its line. */
  beside: string;
  /** A blank line stands between it and the statement before. */
  apart: boolean;
}

/** Lines of text in a fence that hold inline code. */
export interface ProseLines {
  offset: number;
  prose: string;
}

const MAX_STATEMENT_LINES = 300;
export const PROMPT = /^\s*(?:[\w.-]+@[\w.-]+(?::\S*?)? ?[$%]|[$%❯]) +(?=\S)/;
const MARK = /^\s*[❌✅✗✓]\uFE0F?\s*/u;
/** What may stand before a command on its line: `1.`, `-` or `Run:`. */
const LABEL = /^(?:\d+[.)] +|[-*→] +)?(?:[A-Z][\w ()+]{0,40}(?::|→) +|Run )?/;

/** In a fence with no prompts: a line of output, or a label such as `Wrong:`. */
export function isProse(line: string): boolean {
  const text = line.replace(MARK, '').trim();
  if (looksLikeCommand(text) || /^[A-Za-z_]\w*(?:\[.*\])?\+?=/.test(text)) return false;
  return /^(?:[A-Z][\w']*(?:[\s:,.]|$)|[a-z][\w ]*:(?:\s|$)|\d|\.\.\.|\/\/|[^\w.~/$"'<({[!:\\])/.test(text);
}

/** The top-level statements of a span. */
export function splitStatements(source: string): string[] {
  return [...splitFence(source)].flatMap((part) => ('prose' in part ? [] : part.text));
}

/**
 * Splits a fence into top-level statements and the prose among them. It goes line by line, so sample output can't
 * swallow a statement. In a fence that is mostly text, `isCommand` picks the lines that are not.
 */
export function* splitFence(
  source: string,
  isCommand = (line: string): boolean => !isProse(line),
): Generator<ShellStatement | ProseLines> {
  const raw = source.split('\n');
  const prompted = PROMPT.test(raw.find((line) => PROMPT.test(line) || looksLikeCommand(line)) ?? '');
  const lines = raw.map((line) => (prompted ? line.replace(/^> ?/, '') : line).replace(PROMPT, ''));
  let above: string[] = [];
  let apart = false;
  let prose: string[] = [];
  function* endProse(end: number): Generator<ProseLines> {
    if (prose.some((line) => line.includes('`'))) yield { offset: end - prose.length, prose: prose.join('\n') };
    prose = [];
  }
  for (let offset = 0; offset < lines.length; offset++) {
    const line = (lines[offset] ?? '').trim();
    const [label = ''] = LABEL.exec(line) ?? [];
    const labelled = label !== '' && isKnownCommand(line.slice(label.length));
    if (line === '' || line.startsWith('#') || (prompted && !PROMPT.test(raw[offset] ?? ''))) {
      if (line === '') apart = true;
      else if (line.startsWith('#')) above.push(line);
      prose.push('');
    } else if (!prompted && !labelled && !isCommand(line.replace(MARK, ''))) {
      above.push(line);
      prose.push(line.startsWith('```') || line.startsWith('~~~') ? '' : line);
    } else {
      yield* endProse(offset);
      above.push(...(labelled ? [label] : (MARK.exec(line) ?? [])));
      const first = labelled ? line.slice(label.length) : (lines[offset] ?? '').replace(MARK, '');
      const chunk = takeChunk(first, lines.slice(offset + 1, offset + MAX_STATEMENT_LINES));
      for (const piece of splitChunk(chunk)) {
        yield { ...piece, offset: offset + piece.offset, above, apart };
        above = [];
        apart = false;
      }
      offset += countBreaks(chunk);
    }
  }
  yield* endProse(lines.length);
}

function countBreaks(text: string): number {
  return text.split('\n').length - 1;
}

/** The first line, with as many more as it takes to finish what it starts. */
function takeChunk(first: string, rest: readonly string[]): string {
  if (!first.endsWith('\\') && parseWhole(maskPlaceholders(first))) return first;
  const source = [first, ...rest].join('\n');
  if (isTooDeep(source)) return source;
  let end = first.length;
  for (const statement of parse(maskPlaceholders(source)).commands) {
    if (statement.pos > end) break;
    const lineEnd = source.indexOf('\n', fullEnd(statement));
    end = Math.max(end, lineEnd < 0 ? source.length : lineEnd);
  }
  const chunk = source.slice(0, end);
  // The body of a broken block or heredoc must not be read as commands in their own right.
  const opensBlock = /^\s*(?:if|for|while|until|case)\b|<<|[{(]\s*$/.test(first);
  if (parseWhole(maskPlaceholders(chunk))) return chunk;
  if (!opensBlock) return [first, ...rest.slice(0, countContinued([first, ...rest]))].join('\n');
  return [first, ...rest.slice(0, countBody(first, rest))].join('\n');
}

/** How many lines a backslash joins to the first. */
function countContinued(lines: readonly string[]): number {
  const last = lines.findIndex((line) => !line.endsWith('\\'));
  return last < 0 ? lines.length : last;
}

/** How many lines belong to a broken block: the indented ones and its own keywords, or all after a heredoc's start. */
function countBody(first: string, rest: readonly string[]): number {
  const indent = first.search(/\S/);
  const after = rest.findIndex((line) => {
    const inside = line.trim() === '' || line.search(/\S/) > indent;
    return !inside && !/^\s*(?:(?:then|elif|else|fi|do|done|esac)\b|[})])/.test(line);
  });
  const flat = rest.slice(after).some((line) => ['fi', 'done', 'esac'].includes(line.trim())) && after === 0;
  return after < 0 || flat || first.includes('<<') ? rest.length : after;
}

function splitChunk(chunk: string): Pick<ShellStatement, 'offset' | 'text' | 'beside'>[] {
  const statements = parseWhole(maskPlaceholders(chunk))?.commands;
  if (!statements) return [{ offset: 0, text: chunk.trim(), beside: '' }];
  const end = statements.at(-1)?.end ?? 0;
  const beside = /^[\s;]*?(#.*)/.exec(chunk.slice(end).split('\n')[0] ?? '')?.[1] ?? '';
  if (statements.some((statement) => fullEnd(statement) > end)) {
    return [{ offset: 0, text: chunk.trim(), beside }];
  }
  return statements.map(({ pos, end }) => ({
    offset: countBreaks(chunk.slice(0, pos)),
    text: chunk.slice(pos, end),
    beside,
  }));
}
