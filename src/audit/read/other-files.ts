import { basename } from 'node:path';
import { isTable, parseObject, textIn } from '../../agents/json.ts';
import { CrashtestError } from '../../system/errors.ts';

/** A file that never was a recording, as opposed to one that may be a damaged recording. */
export class OtherFile extends CrashtestError {}

/** The names that Codex and Claude Code give. */
const RECORDING_NAME = /^(rollout-|agent-[\da-f]+\.|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\.)/;
const BINARY = /[\0\ufffd]/;

export interface Signs {
  /** The first line that holds anything. */
  first: string;
  /** A row that can't be read may be a recording's. */
  torn: boolean;
  /** Its compression is damaged. */
  broken: boolean;
}

function looksLike({ first, broken }: Signs): string {
  const row = parseObject(first);
  if (broken) return 'is a damaged zstd file';
  if (first === '') return 'is empty';
  if (isTable(row)) {
    if (/^(thread|turn|item)\./.test(textIn(row.type))) return 'looks like the output of `codex exec --json`';
    if (!('session_id' in row && 'type' in row)) return 'looks like JSON lines of another kind';
    return `looks like ${row.type === 'init' ? "Gemini CLI's" : "an agent's"} stream-json output`;
  }
  if (/^[[{]/.test(first)) return 'looks like one JSON document, or torn JSON';
  return BINARY.test(first) ? 'looks like binary data' : 'looks like plain text';
}

/** The error for a file in which no row is a recording's. */
export function refuseFile(path: string, signs: Signs): CrashtestError {
  const { first, torn, broken } = signs;
  const suspect = first.startsWith('{"') || BINARY.test(first) || RECORDING_NAME.test(basename(path));
  const Refusal = broken || torn || (suspect && !isTable(parseObject(first))) ? CrashtestError : OtherFile;
  return new Refusal('not-a-recording', `This has no rows of a recording: it ${looksLike(signs)}.`, {
    file: path,
    next: 'Give a rollout from ~/.codex/sessions, or a transcript from ~/.claude/projects.',
  });
}
