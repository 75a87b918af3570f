import { type Block, type Fields, fieldsOf, listOf, type Response, stringsIn } from './items.ts';

const NUMBERED = /^ *(\d+)[\t→]/;
const REMINDER = '\n<system-reminder>';

/** Takes the numbers off the lines of a Read, if they run on without a break. */
function dropLineNumbers(text: string): Block | undefined {
  // Every line of the file has a number in front, so this can only be Claude Code's own note.
  const end = text.indexOf(REMINDER);
  const lines = (end === -1 ? text : text.slice(0, end)).replace(/\n{1,2}$/, '').split('\n');
  const first = Number(NUMBERED.exec(lines[0] ?? '')?.[1]);
  if (!lines.every((line, index) => Number(NUMBERED.exec(line)?.[1]) === first + index)) return undefined;
  const body = lines.map((line) => line.replace(NUMBERED, '')).join('\n');
  return { body, rest: end === -1 ? '' : text.slice(end), loose: true };
}

export const isWholeFile = ({ startLine, numLines, totalLines, truncatedByTokenCap }: Fields): boolean =>
  startLine === 1 && typeof numLines === 'number' && numLines === totalLines && !truncatedByTokenCap;

/** The text comes from what the model was sent. `details`, which it never saw, can only count against it. */
export function decodeResult(result: Fields, details: Fields, tool: string): Response {
  const file = fieldsOf(details.file);
  const reasons: string[] = [];
  if (result.is_error === true || details.interrupted === true) reasons.push('command_failed');
  if (details.backgroundTaskId) reasons.push('command_still_running');
  if (details.persistedOutputPath || file.truncatedByTokenCap) reasons.push('structured_truncation');
  const parts = typeof result.content === 'string' ? [{ type: 'text', text: result.content }] : listOf(result.content);
  const blocks = parts.map((part): Block => {
    if (part.type === 'text' && typeof part.text === 'string')
      return (tool === 'Read' && dropLineNumbers(part.text)) || { body: part.text, rest: '', loose: true };
    reasons.push('unsupported_output_carrier');
    return { body: undefined, rest: stringsIn(part) };
  });
  return { blocks, reasons, wholeFile: isWholeFile(file) };
}
