import { isUtf8 } from 'node:buffer';
import { isTable, parseObject } from '../../agents/json.ts';
import { CrashtestError, codeOf } from '../../system/errors.ts';
import type { RecordingFacts } from '../judge/facts.ts';
import { createClaudeReader, isClaudeRow } from './claude.ts';
import { createCodexReader, isCodexRow } from './codex.ts';
import { type Fields, type Item, odd, type Reader } from './items.ts';
import { findFlaw } from './json.ts';
import { type Source, visitLines } from './lines.ts';
import { refuseFile } from './other-files.ts';

export interface RowVisitor {
  /** Whether the next row can change a verdict, and so deserves the slower checks. */
  readonly careful: boolean;
  /** `line` is valid only during the call. */
  visit(row: number, items: readonly Item[], line: Buffer): void;
}

export type Scanned = Pick<RecordingFacts, 'path' | 'format' | 'sha256' | 'bytes' | 'rows'>;

/** Unescaped quotes can't occur inside a string, so this is the row's own type. */
const TORN_BOUNDARY = /"type":\s*"compacted"|"subtype":\s*"compact_boundary"|"(sub)?type":\s*"compa\w*\s*$/;
const TORN_ROW = /"(parentUuid|sessionId|payload)":/;

function fieldsOrNone(text: string): Fields | undefined {
  const value = parseObject(text);
  return isTable(value) ? value : undefined;
}

/** Streams a recording's rows, counted from 1, telling its format by their content. */
export function visitRows(source: Source, visitor: RowVisitor): Scanned {
  let format: Scanned['format'] = 'unknown';
  let reader: Reader | undefined;
  let [rows, first, torn] = [0, '', false];

  const itemsOf = (line: Buffer): Item[] => {
    const decoded = line.toString();
    const text = decoded.charCodeAt(0) === 0xfeff ? decoded.slice(1) : decoded;
    const row = fieldsOrNone(text);
    if (!reader) first ||= text.trim();
    if (!reader && !row) torn ||= TORN_ROW.test(text);
    if (!row && text.trim() === '') return [odd('empty_row')];
    if (!row) return [...(TORN_BOUNDARY.test(text) ? [{ type: 'boundary' } as const] : []), odd('malformed_row')];
    if (row.type === 'recording_gap') return [odd('recording_gap')];
    if (!reader && isCodexRow(row)) [format, reader] = ['codex', createCodexReader()];
    if (!reader && isClaudeRow(row)) [format, reader] = ['claude', createClaudeReader()];
    // Claude Code's bookkeeping is skipped unread, which must not go for a rollout that was appended to it.
    const foreign = format === 'claude' && isTable(row.payload) && isCodexRow(row);
    const items = foreign ? [odd('recording_gap')] : (reader?.(row, rows) ?? [odd('unknown_row_type')]);
    const flaw = visitor.careful && (isUtf8(line) ? findFlaw(text) : 'row_not_utf8');
    return flaw ? [odd(flaw), ...items] : items;
  };

  try {
    const { broken, ...totals } = visitLines(source, (line) => {
      rows += 1;
      torn ||= !line;
      // A row too long to read may be a compaction, which repeats the history.
      visitor.visit(rows, line ? itemsOf(line) : [odd('row_too_long'), odd('recording_gap')], line ?? Buffer.alloc(0));
    });
    if (broken) visitor.visit(rows + 1, [odd('recording_gap')], Buffer.alloc(0));
    if (reader) return { path: source.path, format, rows, ...totals };
    throw refuseFile(source.path, { first, torn, broken });
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    const next = 'Check that it is a file which you may read.';
    throw new CrashtestError('unreadable', `This can't be read (${codeOf(error)}).`, { file: source.path, next });
  }
}
