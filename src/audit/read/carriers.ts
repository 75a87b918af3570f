import { isTable, parseObject } from '../../agents/json.ts';
import { type Block, type Fields, fieldsOf, type Response, stringsIn } from './items.ts';
import { findFlaw } from './json.ts';

const SCRIPT_HEADER = /^Script (completed|failed|running with cell ID \S+)\nWall time [\d.]+ seconds\nOutput:\n?$/;
const EXEC_HEADER =
  /^(?:Chunk ID: \S+\n)?Wall time: [\d.]+ seconds\n(?:Process exited with code (?<code>-?\d+)\n|(?<running>Process running with session ID \d+\n))?(?:Original token count: \d+\n)?Output:\n/;
const SHELL_HEADER =
  /^Exit code: (?<code>-?\d+)\nWall time: [\d.]+ seconds\n(?<cut>Total output lines: \d+\n)?Output:\n/;
const HEADER_LIKE =
  /^(Script (completed|failed|running with cell ID )|(Chunk ID|Wall time|Exit code|Original token count): |Process exited with code )/;

const RESULT_KEYS = 'output exit_code chunk_id wall_time_seconds original_token_count session_id truncated'.split(' ');

const hasOnly = (value: Fields, keys: readonly string[]): boolean =>
  Object.keys(value).every((key) => keys.includes(key));

function checkExit(code: unknown, running: boolean, reasons: string[]): void {
  if (running) reasons.push('command_still_running');
  if (!Number.isInteger(code)) reasons.push('missing_integer_exit_code');
  else if (code !== 0) reasons.push('command_failed');
}

function checkTruncated(flag: unknown, reasons: string[]): void {
  if (flag === true) reasons.push('structured_truncation');
  else if (flag !== undefined && flag !== false) reasons.push('unsupported_truncation_flag');
}

function readCommandResult(value: Fields, reasons: string[]): Block | undefined {
  const { output, ...others } = value;
  // Older releases keep the exit code one level down.
  const old = hasOnly(others, ['metadata']) && isTable(others.metadata) ? others.metadata : undefined;
  const known = old ? hasOnly(old, ['exit_code', 'duration_seconds']) : hasOnly(others, RESULT_KEYS);
  if (typeof output !== 'string' || !known) return undefined;
  checkExit((old ?? others).exit_code, others.session_id !== undefined && others.session_id !== null, reasons);
  checkTruncated(others.truncated, reasons);
  return { body: output, rest: JSON.stringify(others) };
}

function readJsonResult(value: Fields, reasons: string[]): Block | undefined {
  const indexed = hasOnly(value, ['i', 'result']) && Number.isInteger(value.i);
  const settled = indexed ? fieldsOf(value.result) : value;
  if (!('status' in settled)) return indexed ? undefined : readCommandResult(value, reasons);
  if (settled.status !== 'fulfilled') reasons.push('settled_result_not_fulfilled');
  else if (hasOnly(settled, ['status', 'value'])) return readCommandResult(fieldsOf(settled.value), reasons);
  return undefined;
}

function unwrapOutput(text: string, reasons: string[]): Block | undefined {
  const header = EXEC_HEADER.exec(text) ?? SHELL_HEADER.exec(text);
  if (header) {
    const { code, running, cut } = header.groups ?? {};
    checkExit(code && Number(code), running !== undefined, reasons);
    checkTruncated(cut !== undefined, reasons);
    return { body: text.slice(header[0].length), rest: '' };
  }
  if (HEADER_LIKE.test(text)) return undefined;
  const value = /^\s*\{/.test(text) ? parseObject<Fields>(text) : undefined;
  if (!value) return { body: text, rest: '' };
  return findFlaw(text) ? undefined : readJsonResult(value, reasons);
}

/** The output of a Codex tool. The rollout keeps more than the `limit` bytes that the model is sent. */
export function decodeOutput(output: unknown, limit: number): Response {
  const reasons: string[] = [];
  let size = 0;
  const blocks = (Array.isArray(output) ? output : [output]).map((given: unknown, index): Block => {
    const part = typeof given === 'string' ? { type: 'text', text: given } : fieldsOf(given);
    const { type, text, truncated } = part;
    if (typeof text === 'string' && (type === 'text' || type === 'input_text')) {
      size += Buffer.byteLength(text);
      checkTruncated(truncated, reasons);
      const state = index === 0 ? SCRIPT_HEADER.exec(text)?.[1] : undefined;
      if (state && state !== 'completed') reasons.push(state === 'failed' ? 'command_failed' : 'command_still_running');
      const block = state ? { body: '', rest: '' } : unwrapOutput(text, reasons);
      if (block && hasOnly(part, ['type', 'text', 'truncated'])) return block;
    }
    reasons.push('unsupported_output_carrier');
    return { body: undefined, rest: stringsIn(isTable(given) ? { ...given, type: undefined } : given) };
  });
  if (size > limit) reasons.push('over_model_limit');
  return { blocks, reasons };
}
