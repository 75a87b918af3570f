import { parse } from 'unbash';
import { looksLikeCommand } from './programs.ts';
import { fullEnd, isTooDeep, maskPlaceholders, parseWhole } from './syntax.ts';

export interface ShellStatement {
  /** Lines from the start of the source, from 0. */
  offset: number;
  text: string;
  valid: boolean;
  /** The comments and labels since the statement before. */
  above: string[];
  /** The comment at the end of its line. */
  beside: string;
  /** A blank line stands between it and the statement before. */
  apart: boolean;
}

const MAX_STATEMENT_LINES = 300;
export const PROMPT = /^\s*(?:[\w.-]+@[\w.-]+(?::\S*?)? ?[$%]|[$%❯]) +(?=\S)/;
const MARK = /^\s*[❌✅✗✓]\uFE0F?\s*/u;

/** In a fence with no prompts: a line of output, or a label such as `Wrong:`. */
export function isProse(line: string): boolean {
  const text = line.replace(MARK, '').trim();
  if (looksLikeCommand(text) || /^[A-Za-z_]\w*(?:\[.*\])?\+?=/.test(text)) return false;
  return /^(?:[A-Z][\w']*(?:[\s:,.]|$)|[a-z][\w ]*:(?:\s|$)|\d|\.\.\.|\/\/|[^\w.~/$"'<({[!:\\])/.test(text);
}

/** Splits a fence or a span into top-level statements. It goes line by line, so sample output can't swallow one. */
export function* splitStatements(source: string): Generator<ShellStatement> {
  const raw = source.split('\n');
  const prompted = PROMPT.test(raw.find((line) => PROMPT.test(line) || looksLikeCommand(line)) ?? '');
  const lines = raw.map((line) => (prompted ? line.replace(/^> ?/, '') : line).replace(PROMPT, ''));
  let above: string[] = [];
  let apart = false;
  for (let offset = 0; offset < lines.length; offset++) {
    const line = (lines[offset] ?? '').trim();
    if (line === '') apart = true;
    else if (line.startsWith('#')) above.push(line);
    else if (prompted && !PROMPT.test(raw[offset] ?? '')) continue;
    else if (!prompted && isProse(line)) above.push(line);
    else {
      above.push(...(MARK.exec(line) ?? []));
      const rest = lines.slice(offset + 1, offset + MAX_STATEMENT_LINES);
      const chunk = takeChunk((lines[offset] ?? '').replace(MARK, ''), rest);
      for (const piece of splitChunk(chunk)) {
        yield { ...piece, offset: offset + piece.offset, above, apart };
        above = [];
        apart = false;
      }
      offset += countBreaks(chunk);
    }
  }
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
  return opensBlock ? source : first;
}

function splitChunk(chunk: string): Pick<ShellStatement, 'offset' | 'text' | 'valid' | 'beside'>[] {
  const statements = parseWhole(maskPlaceholders(chunk))?.commands;
  if (!statements) return [{ offset: 0, text: chunk.trim(), valid: false, beside: '' }];
  const end = statements.at(-1)?.end ?? 0;
  const beside = /^[\s;]*?(#.*)/.exec(chunk.slice(end).split('\n')[0] ?? '')?.[1] ?? '';
  if (statements.some((statement) => fullEnd(statement) > end)) {
    return [{ offset: 0, text: chunk.trim(), valid: true, beside }];
  }
  return statements.map(({ pos, end }) => ({
    offset: countBreaks(chunk.slice(0, pos)),
    text: chunk.slice(pos, end),
    valid: true,
    beside,
  }));
}
