import { readFileSync, statSync } from 'node:fs';
import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument } from 'yaml';
import type * as z from 'zod';
import { decodeText } from '../skills/text.ts';
import { CrashtestError, messageOf } from '../system/errors.ts';

const MAX_BYTES = 1024 * 1024;

/** The newest `version` of a card, scenario, script or project file. One without a version is version 1. */
const VERSION = 1;

/** What comes along with text that was copied from a page. The parser's own messages don't name these. */
const PASTED: [RegExp, string][] = [
  [/^```/m, 'This line is a Markdown fence, not YAML'],
  [/^(- *)?(\w+:)?\u00a0|^ *(- +)?\w+:\u00a0/m, 'This line has a no-break space where YAML needs a plain one'],
];

const TYPE_NAMES: Record<string, string> = {
  array: 'a list',
  boolean: 'true or false',
  int: 'a whole number',
  object: 'a mapping of keys to values',
  string: 'text',
};

/** Reads a YAML file that a person wrote. Any mistake is reported with its line. */
export function readYamlFile<T>(file: string, schema: z.ZodType<T>, docs: string): T {
  const refuse = (problem: string, line?: number): CrashtestError =>
    new CrashtestError('bad-file', `${problem.replace(/\.$/, '')}.`, {
      file,
      line,
      next: `Fix it as ${docs} describes.`,
    });
  const lines = new LineCounter();
  let document: Document;
  let data: unknown;
  try {
    const stat = statSync(file);
    if (!stat.isFile() || stat.size > MAX_BYTES) throw refuse('This must be a file of at most 1 MB');
    const text = decodeText(readFileSync(file));
    const pasted = PASTED.map(([pattern, problem]) => ({ at: text.search(pattern), problem })).find(
      ({ at }) => at >= 0,
    );
    if (pasted) throw refuse(pasted.problem, text.slice(0, pasted.at).split('\n').length);
    document = parseDocument(text, { lineCounter: lines, prettyErrors: false, merge: true });
    const [error] = document.errors;
    if (error) throw refuse(`This is not valid YAML: ${error.message}`, lines.linePos(error.pos[0]).line);
    data = document.toJS({ maxAliasCount: 100 }) ?? {};
  } catch (error) {
    throw error instanceof CrashtestError ? error : refuse(`Could not read it: ${messageOf(error)}`);
  }
  const { version } = data as { version?: unknown };
  if (Number(version) > VERSION) {
    throw new CrashtestError('file-too-new', `This file has version ${version}, from a newer Crashtest.`, {
      file,
      next: 'Upgrade Crashtest.',
    });
  }
  const result = schema.safeParse(data, { reportInput: true });
  if (result.success) return result.data;
  // A misspelt key also makes the right one look missing, and is the better thing to report.
  const { issues } = result.error;
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? (issues[0] as z.core.$ZodIssue);
  const path = issue.code === 'unrecognized_keys' ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path;
  throw refuse(explain(issue, path), lines.linePos(offsetOf(document, path)).line);
}

function explain(issue: z.core.$ZodIssue, path: readonly PropertyKey[]): string {
  const name = `\`${path.filter((part) => typeof part === 'string').join('.')}\``;
  if (path.length === 0) return 'This must be a mapping of keys to values';
  if (issue.code === 'unrecognized_keys') return `${name} is not a known key`;
  if (issue.input === undefined || issue.input === null) return `${name} is missing`;
  if (issue.code === 'invalid_value') return `${name} must be one of ${issue.values.join(', ')}`;
  if (issue.code === 'invalid_type') return `${name} must be ${TYPE_NAMES[issue.expected] ?? `a ${issue.expected}`}`;
  return `${name}: ${issue.message}`;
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
