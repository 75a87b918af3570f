import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Redactor } from '../evidence/redactor.ts';
import { attempt } from '../system/errors.ts';
import { readRegular, statOf } from '../system/files.ts';
import { parseObject } from './json.ts';

/** Session files are read up to this size. */
export const MAX_SESSION_BYTES = 256 * 1024 * 1024;

const MAX_RECORDING_BYTES = 16 * 1024 * 1024;

/** No agent writes such a row, so nobody takes a recording with a gap for a whole one. */
const GAP = '{"type":"recording_gap"}\n';

const REASONING = /^(agent_)?reasoning|^(redacted_)?thinking$/i;

/** Claude Code's copies of its requests repeat the whole conversation, and the vendor's prompt. */
const REQUEST_COPY = /^api-request/;

interface Row {
  type?: unknown;
  payload?: { item?: unknown };
}

/** The JSONL files under a folder. The subject can write there, so no link is followed. */
export function sessionFiles(folder: string): string[] {
  if (!statOf(folder)?.isDirectory()) return [];
  return readdirSync(folder).flatMap((name) => {
    return name.endsWith('.jsonl') ? [join(folder, name)] : sessionFiles(join(folder, name));
  });
}

/** A session file of Codex or Claude Code, fit to be stored: no reasoning, no known secret, and whole rows only. */
export function readRecording(file: string | undefined, redactor: Redactor): string | undefined {
  const bytes = file === undefined ? undefined : readRegular(file, MAX_SESSION_BYTES);
  if (!bytes) return undefined;
  const rows: string[] = [];
  let size = GAP.length;
  for (const line of bytes.toString().split('\n')) {
    const row = line && redactor.text(cleanRow(line));
    size += Buffer.byteLength(row);
    if (size > MAX_RECORDING_BYTES) return rows.join('') + GAP;
    rows.push(row);
  }
  return rows.join('');
}

function cleanRow(line: string): string {
  // What can't be parsed can't be cleared of reasoning.
  const row = parseObject<Row>(line);
  if (!row) return GAP;
  if (REQUEST_COPY.test(String(row.type)) || [row, row.payload, row.payload?.item].some(isReasoning)) return '';
  // It may be nested too deeply.
  return attempt(() => `${JSON.stringify(row, withoutReasoning)}\n`) ?? GAP;
}

/** Reasoning also lies deep inside other rows, such as the history that a compaction keeps. */
function withoutReasoning(key: string, value: unknown): unknown {
  if (key === 'encrypted_content' || isReasoning(value)) return undefined;
  return Array.isArray(value) ? value.filter((item) => !isReasoning(item)) : value;
}

function isReasoning(value: unknown): boolean {
  const type = (value as Row | null | undefined)?.type;
  return typeof type === 'string' && REASONING.test(type);
}
