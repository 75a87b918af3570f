import { readdir } from 'node:fs/promises';
import { isAbsolute, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { attempt } from '../system/errors.ts';
import { readRegular } from '../system/files.ts';
import { isInside } from '../system/paths.ts';
import { MAX_MESSAGE_CHARS, type TestCase } from './test-case.ts';

/**
 * Each runner process appends to a file of its own (see programs/test-report): this line, then a `TestCase` of JSON on
 * each line, with an absolute `file`. The line tells a runner that found no tests from one that never reported.
 */
export const HEADER = 'test report 1';

const MAX_MESSAGE_LINES = 20;

/** A report's name is its start time, its process id and this. */
export const REPORT_SUFFIX = '.tests.jsonl';

const MAX_REPORTS = 10_000;
const MAX_TOTAL_BYTES = 64 * 1024 * 1024;

/**
 * Every test reported into a folder that `instrument` prepared, in the order that the runners started. Null when no
 * runner reported, and when the reports are too large, since reading a part would make the other tests look removed.
 * `rootAsSeen` is the repository's real path as the test command saw it.
 */
export async function readReport(folder: string, rootAsSeen: string): Promise<TestCase[] | null> {
  const names = (await readdir(folder).catch(() => [])).filter((name) => name.endsWith(REPORT_SUFFIX)).sort();
  if (names.length > MAX_REPORTS) return null;
  const reports: TestCase[][] = [];
  let room = MAX_TOTAL_BYTES;
  for (const name of names) {
    // The tested code could write here, so a link is never followed and a FIFO never waited on.
    const bytes = readRegular(join(folder, name), room + 1);
    if (!bytes) continue;
    room -= bytes.length;
    if (room < 0) return null;
    const tests = parseReport(bytes.toString(), rootAsSeen);
    if (tests) reports.push(tests);
  }
  return reports.length > 0 ? reports.flat() : null;
}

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
