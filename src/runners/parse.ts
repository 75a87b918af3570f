import { isAbsolute, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { attempt } from '../system/errors.ts';
import { isInside } from '../system/paths.ts';
import { MAX_MESSAGE_CHARS, type TestCase } from './test-case.ts';

/**
 * Each runner process appends to a file of its own (see programs/test-report): this line, then a `TestCase` of JSON on
 * each line, with an absolute `file`. The line tells a runner that found no tests from one that never reported.
 */
export const HEADER = 'test report 1';

const MAX_MESSAGE_LINES = 20;

/** The tests in one runner's report, or null if the text isn't one. Torn and foreign lines are left out. */
export function parseReport(text: string, root: string): TestCase[] | null {
  const [header, ...lines] = text.split('\n');
  return header === HEADER ? lines.flatMap((line) => parseLine(line, root) ?? []) : null;
}

// Checked by hand, because loading a schema library takes longer than a small suite does.
function parseLine(line: string, root: string): TestCase | undefined {
  const { file, name, status, wholeFile, message, assertion } = parseFields(line);
  if (typeof name !== 'string' || (status !== 'passed' && status !== 'failed' && status !== 'skipped'))
    return undefined;
  const test: TestCase = { file: typeof file === 'string' ? toRepositoryPath(file, root) : '', name, status };
  if (wholeFile === true) {
    test.wholeFile = true;
    test.name = test.file;
  }
  if (status === 'failed') {
    if (typeof message === 'string' && message !== '') test.message = clipMessage(message);
    test.assertion = assertion === true;
  }
  return test;
}

function parseFields(line: string): Record<string, unknown> {
  return (line.startsWith('{') && attempt(() => JSON.parse(line))) || {};
}

function toRepositoryPath(file: string, root: string): string {
  const path = file.startsWith('file:') ? attempt(() => fileURLToPath(file)) : file;
  return path && isAbsolute(path) && isInside(root, path) ? relative(root, path) : '';
}

function clipMessage(message: string): string {
  const plain = stripVTControlCharacters(message.slice(0, MAX_MESSAGE_CHARS));
  return plain.trim().split('\n', MAX_MESSAGE_LINES).join('\n');
}
