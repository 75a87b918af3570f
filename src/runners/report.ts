import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { readRegular } from '../system/files.ts';
import { parseJsonLine } from './json-line.ts';
import { openProject, type Project, toRepositoryPath } from './project.ts';
import { describeFailure, markUnfinished, type TestCase, WHOLE_SUITE } from './test-case.ts';
import { readStack } from './thrown.ts';

/**
 * Each runner process appends to a file of its own (see programs/test-report): this line, then a `TestCase` of JSON on
 * each line, with an absolute `file`. The line tells a runner that found no tests from one that never reported.
 */
export const HEADER = 'test report 1';

/** A report's name is its start time, its process id and this. */
export const REPORT_SUFFIX = '.tests.jsonl';

/** What Go and Cargo printed is kept under such a name. */
const TOOLCHAIN_LOG = /\.(go|cargo)\.log$/;

const MAX_REPORTS = 10_000;
const MAX_TOTAL_BYTES = 64 * 1024 * 1024;

/**
 * Every test reported into a folder that `instrument` prepared, in the order that the runners started. Null when no
 * runner reported, and when the reports are too large, since reading a part would make the other tests look removed.
 * `rootAsSeen` is the repository's real path as the test command saw it, and `root` is where it lies. `stacks` is for a
 * command that ran with `TEST_REPORT_STACKS` set.
 */
export async function readReport(
  folder: string,
  rootAsSeen: string,
  root = rootAsSeen,
  stacks?: { alsoAt: string[] },
): Promise<TestCase[] | null> {
  const all = await readdir(folder).catch(() => []);
  const names = all.filter((name) => name.endsWith(REPORT_SUFFIX) || TOOLCHAIN_LOG.test(name)).sort();
  if (names.length > MAX_REPORTS) return null;
  const reports: TestCase[][] = [];
  let room = MAX_TOTAL_BYTES;
  for (const name of names) {
    // The tested code could write here, so a link is never followed and a FIFO never waited on.
    const bytes = readRegular(join(folder, name), room + 1);
    if (!bytes) continue;
    room -= bytes.length;
    if (room < 0) return null;
    const tests = await parseByName(name, bytes.toString(), { ...openProject(root, rootAsSeen), stacks });
    if (tests) reports.push(tests);
  }
  return reports.length > 0 ? reports.flat() : null;
}

async function parseByName(name: string, text: string, project: Project): Promise<TestCase[] | null> {
  if (name.endsWith(REPORT_SUFFIX)) return parseReport(text, project.rootAsSeen, project.stacks?.alsoAt);
  const log = stripVTControlCharacters(text);
  return name.endsWith('.go.log')
    ? (await import('./go.ts')).parseGoLog(log, project)
    : (await import('./cargo.ts')).parseCargoLog(log, project);
}

/** The tests in one runner's report, or null if the text isn't one. Torn and foreign lines are left out. */
export function parseReport(text: string, root: string, alsoAt: string[] = []): TestCase[] | null {
  const [header, ...lines] = text.split('\n');
  return header === HEADER ? lines.flatMap((line) => parseLine(line, root, alsoAt) ?? []) : null;
}

// Checked by hand, because loading a schema library takes longer than a small suite does.
function parseLine(line: string, root: string, alsoAt: string[]): TestCase | undefined {
  const { file, name, status, wholeFile, message, assertion, error, stack } = parseJsonLine(line);
  if (typeof name !== 'string' || (status !== 'passed' && status !== 'failed' && status !== 'skipped'))
    return undefined;
  const path = typeof file === 'string' ? toRepositoryPath(file, root) : '';
  const text = typeof message === 'string' ? stripVTControlCharacters(message) : '';
  if (wholeFile === true) return markUnfinished(file === WHOLE_SUITE ? file : path, status, text);
  if (status !== 'failed') return { file: path, name, status };
  const hasStack = assertion !== true && typeof error === 'string' && typeof stack === 'string';
  const thrown = hasStack && readStack(error, stripVTControlCharacters(stack), path, [root, ...alsoAt]);
  return { file: path, name, status, ...describeFailure(text, assertion === true), ...thrown };
}
