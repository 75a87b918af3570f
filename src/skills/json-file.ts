import { isUtf8 } from 'node:buffer';
import { isMap, isNode, isScalar, parseDocument } from 'yaml';
import * as z from 'zod';
import { decodeText } from '../evidence/text.ts';
import { CrashtestError, messageOf } from '../system/errors.ts';
import type { Parsed } from './yaml-file.ts';
import { explainIssues } from './yaml-issues.ts';

export const MAX_JSON_BYTES = 1024 * 1024;

export interface JsonFile {
  /** How the user refers to it. */
  label: string;
  bytes: Buffer;
}

/** Reads a JSON list that a person wrote, bare or under `key`. Any mistake is reported with its line. */
export function parseList<T>(file: JsonFile, key: string, item: z.ZodType<T>, example: string): Parsed<T[]> {
  const { label, bytes } = file;
  const refuse = (problem: string, line: number | undefined, next: string): CrashtestError =>
    new CrashtestError('bad-file', `${problem.replace(/\.$/, '')}.`, { file: label, line, next });
  if (bytes.length > MAX_JSON_BYTES) throw refuse('This is over the limit of 1 MB', undefined, 'Split it.');
  const text = decodeText(bytes);
  const lineAt = (offset: number): number => text.slice(0, offset).split('\n').length;
  if (text.includes('\0') || (text.includes('\ufffd') && !isUtf8(bytes))) {
    throw refuse('This is not UTF-8', lineAt(text.search(/[\0\ufffd]/)), 'Save the file as UTF-8.');
  }
  const shape = `Write it like this: ${example}`;
  if (text.trim() === '') throw refuse('The file is empty', 1, shape);
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch {
    const at = findFirstMistake(text);
    const found = at < text.length ? `${JSON.stringify(text.slice(at, at + 20).split('\n')[0])} can't come here` : '';
    const next = 'Check the commas, brackets and straight double quotes. JSON has no comments or trailing commas.';
    throw refuse(`This is not valid JSON: ${found || 'it ends too soon'}`, lineAt(at), next);
  }
  // JSON is also YAML, whose parser knows where each value is.
  const document = parseDocument(text, { prettyErrors: false });
  const twice = document.errors.find(({ code }) => code === 'DUPLICATE_KEY');
  if (twice) throw refuse('This key is given twice', lineAt(twice.pos[0]), 'Keep one of them.');
  const offsetOf = (path: readonly PropertyKey[]): number => {
    if (path.length === 0) return 0;
    const parent = document.getIn(path.slice(0, -1), true);
    const pair = isMap(parent) && parent.items.find((each) => isScalar(each.key) && each.key.value === path.at(-1));
    const node = pair ? pair.key : document.getIn(path, true);
    return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(path.slice(0, -1));
  };
  const root = Array.isArray(data) ? [] : [key];
  const mistake: Parsed<T>['mistake'] = (path, problem, next) =>
    refuse(problem, lineAt(offsetOf([...root, ...path])), next);
  const list = Array.isArray(data) ? data : (data as Record<string, unknown> | null)?.[key];
  if (!Array.isArray(list) || list.length === 0) throw mistake([], `There is no list of ${key} here`, shape);
  const value = list.map((entry: unknown, index) => {
    const result = item.safeParse(entry, { reportInput: true });
    if (result.success) return result.data;
    const { path, problem, next } = explainIssues(result.error.issues, item);
    throw mistake([index, ...path], path.length > 0 ? problem : 'Each entry must be an object', next ?? shape);
  });
  return { value, mistake };
}

/** `JSON.parse` gives no position for the commonest mistakes, so this finds the longest start that it could accept. */
function findFirstMistake(text: string): number {
  const couldGoOn = (length: number): boolean => {
    try {
      JSON.parse(text.slice(0, length));
      return true;
    } catch (error) {
      const [, position] = /at position (\d+)(?: \(line.*)?$/.exec(messageOf(error)) ?? [];
      return position ? Number(position) >= length : messageOf(error).startsWith('Unexpected end');
    }
  };
  let [good, bad] = [0, text.length + 1];
  while (bad - good > 1) {
    const middle = (good + bad) >> 1;
    if (couldGoOn(middle)) good = middle;
    else bad = middle;
  }
  return good;
}

export const filledText = z.string().trim().min(1, 'it is empty');
