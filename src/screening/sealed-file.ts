import * as z from 'zod';
import { decodeText } from '../evidence/text.ts';
import { CrashtestError, messageOf } from '../system/errors.ts';
import { readRegular, realPath } from '../system/files.ts';

const MAX_BYTES = 1024 * 1024;

export const text = z.string().regex(/\S/);

interface ErrorWording {
  code: string;
  next: string;
  /** What each key must be, where that is more than text. */
  needs: Record<string, string>;
}

/** Reads JSON whose content must not leak. A refusal names the place of a mistake, and quotes nothing. */
export function readSealed<T>(file: string, schema: z.ZodType<T>, wording: ErrorWording): { value: T; bytes: Buffer } {
  const refuse = (problem: string, line?: number): CrashtestError =>
    new CrashtestError(wording.code, problem, { file, line, next: wording.next });
  const bytes = readRegular(realPath(file) ?? file, MAX_BYTES + 1);
  if (!bytes) throw refuse('There is no readable file here.');
  if (bytes.length > MAX_BYTES) throw refuse('It is larger than 1 MB.');
  const json = decodeText(bytes);
  if (json.includes('\ufffd')) throw refuse('It is not in UTF-8 or UTF-16.');
  let data: unknown;
  try {
    data = JSON.parse(json);
  } catch (error) {
    const at = /at position (\d+)/.exec(messageOf(error))?.[1];
    throw refuse('It is not valid JSON.', at ? json.slice(0, Number(at)).split('\n').length : undefined);
  }
  const result = schema.safeParse(data);
  if (result.success) return { value: result.data, bytes };
  const [{ code, path }] = result.error.issues as [z.core.$ZodIssue];
  const place = path.length > 0 ? `\`${z.core.toDotPath(path)}\`` : 'It';
  if (code === 'unrecognized_keys') throw refuse(`${place} has a key that is not known.`);
  const last = path.at(-1);
  const need = typeof last === 'string' ? (wording.needs[last] ?? 'text that is not empty') : 'an object';
  throw refuse(`${place} must be ${need}.`);
}
