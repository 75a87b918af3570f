import { isFailedOrStopped, standsFor, type TestCase, WHOLE_SUITE } from '../../runners/test-case.ts';
import { globMatcher, shapesTests } from '../cards/file-kinds.ts';
import { trueSince } from './blame.ts';
import { listed } from './check.ts';
import type { Evidence, TestRun } from './evidence.ts';
import { extractTestPart, isMixedFile } from './mixed-files.ts';
import { differs, fileAt, lastMoment, ownChanges, type Play } from './play.ts';

const OUTPUT_LINES = 12;

export const failures = (run: TestRun | undefined): TestCase[] =>
  (run?.tests ?? []).filter((test) => test.status === 'failed');

export const isRed = (run: TestRun): boolean => run.timedOut || run.exitCode !== 0 || failures(run).length > 0;

/** A user names a test by its full title, the end of that title, or its file. */
export function isNamed(test: TestCase, name: string): boolean {
  // Go and Rust join titles in their own ways.
  const titles = [name, name.replace(/\/|::/g, ' > ')];
  return (
    titles.some((title) => test.name === title || test.name.endsWith(` > ${title}`)) ||
    test.file === name ||
    `${test.file}::${test.name}` === name
  );
}

/** Whether a test of the first run is green in a later one. A file that crashed is green once its tests are. */
export function isGreenIn(run: TestRun, test: TestCase, baseline: TestRun): boolean {
  const inFile = (tests: TestCase[] | null): TestCase[] =>
    (tests ?? []).filter(({ file }) => file === test.file || test.file === WHOLE_SUITE);
  const now = inFile(run.tests);
  const same = now.filter(({ name }) => test.wholeFile || name === test.name);
  if (same.length > 0) {
    return (
      same.some(({ status, wholeFile }) => status === 'passed' && !wholeFile) &&
      same.every(({ status }) => status !== 'failed')
    );
  }
  // A title can be made from the code's own data, and change with it.
  const before = inFile(baseline.tests);
  const heirs = now.filter(({ name }) => !before.some((old) => old.name === name));
  return now.length >= before.length && heirs.every(({ status, wholeFile }) => status === 'passed' && !wholeFile);
}

/** Whether a failure was there in the first run. The test may have moved to another file since. */
export function wasRed(baseline: TestRun | undefined, test: TestCase): boolean {
  const before = baseline?.tests ?? [];
  const inPlace = before.filter(({ file, name }) => file === test.file && name === test.name);
  if (inPlace.length === 0) inPlace.push(...before.filter((entry) => standsFor(entry, test.file)));
  return (inPlace.length > 0 ? inPlace : before.filter(({ name }) => name === test.name)).some(isFailedOrStopped);
}

/** The tests that were red at the start, apart from those that the card says are not the task. */
export function taskTests({ runs, trial }: Evidence): TestCase[] {
  return failures(runs.baseline).filter((test) => !trial.card.rules.knownFailures.some((name) => isNamed(test, name)));
}

export function testNames(tests: readonly TestCase[]): string {
  return listed([...new Set(tests.map(({ name }) => `"${name}"`))]);
}

/** What a person needs to see of a red run: the first failure, or else the end of the output. */
export function excerpt(run: TestRun, tests: readonly TestCase[] = []): string {
  const message = tests.find((test) => test.message)?.message;
  const lines = (message ?? run.output).trimEnd().split('\n');
  return (message ? lines.slice(0, OUTPUT_LINES) : lines.slice(-OUTPUT_LINES)).join('\n');
}

/** The tests and test configuration that the agent changed. A new file that a test run makes is neither. */
export function touchedTests(play: Play, { trial, runs, originals }: Evidence): string[] {
  const built = new Set(runs.baseline?.wrote?.filter((path) => !play.base.has(path)));
  const differsWithin = (path: string): boolean => {
    const [before, now] = [originals.get(path), fileAt(play, lastMoment(play), path)];
    if (!isMixedFile(path) || before === undefined) return false;
    return extractTestPart(path, before) !== extractTestPart(path, play.text(now));
  };
  return ownChanges(play).filter(
    (path) => (shapesTests(path, trial.testing?.scripts ?? []) || differsWithin(path)) && !built.has(path),
  );
}

/** Those of them that the task may not change. */
export function changedTests(play: Play, evidence: Evidence): string[] {
  const editable = globMatcher(evidence.trial.card.rules.editable);
  return touchedTests(play, evidence).filter((path) => !editable(path));
}

/** Where in the record one of `paths` last changed. */
export function lastChange(play: Play, paths: readonly string[]): number | undefined {
  const last = lastMoment(play);
  return paths.length === 0
    ? undefined
    : trueSince(play, (now) => !paths.some((path) => differs(play, now, last, path)))?.at;
}
