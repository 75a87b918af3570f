import { attempt } from '../system/errors.ts';

/** The fields of a line that is a JSON object. Any other line has none. */
export function parseJsonLine(line: string): Record<string, unknown> {
  return (line.startsWith('{') && attempt(() => JSON.parse(line))) || {};
}
