import { readFileSync, statSync } from 'node:fs';
import { type Document, isMap, isNode, isPair, isScalar, LineCounter, parseDocument, visit } from 'yaml';
import type * as z from 'zod';
import { decodeText } from '../evidence/text.ts';
import { CrashtestError, messageOf } from '../system/errors.ts';
import { explainIssues } from './yaml-issues.ts';

const MAX_BYTES = 1024 * 1024;
const TOO_BIG = 'it must be a file of at most 1 MB';

/** The newest `version` of a card, scenario, script or project file. One without a version is version 1. */
const VERSION = 1;

const QUOTE_IT = 'Put text in quotes if it starts with {{ or holds a colon, and check the indentation.';

/** What comes along with text that was copied from a page. The parser's own messages don't name these. */
const PASTED: [RegExp, string][] = [
  [/^```/m, 'This line is a Markdown fence, not YAML'],
  [/^(- *)?(\w+:)?\u00a0|^ *(- +)?\w+:\u00a0/m, 'This line has a no-break space where YAML needs a plain one'],
];

export function readYamlFile<T>(file: string, schema: z.ZodType<T>, docs: string): T {
  const read = (): Buffer => {
    const stat = statSync(file);
    if (!stat.isFile() || stat.size > MAX_BYTES) throw new Error(TOO_BIG);
    return readFileSync(file);
  };
  return parseYaml(file, read, schema, docs).value;
}

export interface Parsed<T> {
  value: T;
  /** An error about the part of the file at `path`, for mistakes that a schema can't see. */
  mistake(path: readonly PropertyKey[], problem: string, next: string): CrashtestError;
}

/** Reads YAML that a person wrote. Any mistake is reported with its line. Under `textKeys`, 80.00 and true are text. */
export function parseYaml<T>(
  file: string,
  read: () => Buffer,
  schema: z.ZodType<T>,
  docs: string,
  textKeys: readonly string[] = [],
): Parsed<T> {
  const refuse = (problem: string, line?: number, next = `Fix it as ${docs} describes.`): CrashtestError =>
    new CrashtestError('bad-file', `${problem.replace(/\.$/, '')}.`, { file, line, next });
  const lines = new LineCounter();
  let document: Document;
  let data: unknown;
  try {
    const bytes = read();
    if (bytes.length > MAX_BYTES) throw new Error(TOO_BIG);
    const text = decodeText(bytes);
    const pasted = PASTED.map(([pattern, problem]) => ({ at: text.search(pattern), problem })).find(
      ({ at }) => at >= 0,
    );
    if (pasted) throw refuse(pasted.problem, text.slice(0, pasted.at).split('\n').length);
    document = parseDocument(text, { lineCounter: lines, prettyErrors: false, merge: true, logLevel: 'error' });
    const [error] = document.errors;
    if (error) {
      const { line } = lines.linePos(error.pos[0]);
      const braces = /^[\s-]*(\w+: +)?\{\{/.test(text.split('\n')[line - 1] ?? '');
      const quoting = braces || /implicit (map )?keys|nested mappings/i.test(error.message);
      throw refuse(`This is not valid YAML: ${error.message}`, line, quoting ? QUOTE_IT : undefined);
    }
    const texts = ['draw', 'values'].map((key): unknown => document.get(key, true));
    visit(document, {
      // What is drawn or filled in becomes text, so 1.10 and 007 stay as they were written.
      Scalar(_, node, parents) {
        if (typeof node.value === 'number' && parents.some((parent) => texts.includes(parent)))
          node.value = node.source;
        const pair = parents.at(-1);
        const isText = isPair(pair) && isScalar(pair.key) && textKeys.includes(String(pair.key.value));
        if (isText && (typeof node.value === 'number' || typeof node.value === 'boolean')) node.value = node.source;
      },
      Map(_, node) {
        const inner = node.items[0]?.key;
        if (!node.flow || !isMap(inner)) return;
        throw refuse('YAML reads {{ as a mapping', lines.linePos(node.range?.[0] ?? 0).line, QUOTE_IT);
      },
    });
    data = document.toJS({ maxAliasCount: 100 }) ?? {};
  } catch (error) {
    throw error instanceof CrashtestError ? error : refuse(`Could not read it: ${messageOf(error)}`);
  }
  const { version } = data as { version?: unknown };
  if (typeof version !== 'object' && Number(version) > VERSION) {
    throw new CrashtestError('file-too-new', `This file has version ${version}, from a newer Crashtest.`, {
      file,
      next: 'Upgrade Crashtest.',
    });
  }
  const result = schema.safeParse(data, { reportInput: true });
  const mistake = (path: readonly PropertyKey[], problem: string, next?: string): CrashtestError =>
    refuse(problem, lines.linePos(offsetOf(document, path)).line, next);
  if (result.success) return { value: result.data, mistake };
  const { path, problem, next } = explainIssues(result.error.issues, schema);
  throw mistake(path, problem, next);
}

/** The line of the part at `path`, in a file that is known to be YAML. */
export function findYamlLine(file: string, path: readonly PropertyKey[]): number {
  const lines = new LineCounter();
  const document = parseDocument(decodeText(readFileSync(file)), { lineCounter: lines, logLevel: 'silent' });
  return lines.linePos(offsetOf(document, path)).line;
}

/** Where the deepest part of `path` that exists is written. */
function offsetOf(document: Document, path: readonly PropertyKey[]): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const key = isMap(parent)
    ? parent.items.find((pair) => isScalar(pair.key) && pair.key.value === path.at(-1))?.key
    : null;
  const node = key ?? document.getIn(path, true);
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, path.slice(0, -1));
}
