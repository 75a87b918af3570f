import type { TestCase } from '../../runners/test-case.ts';
import { globMatcher, shapesTests } from '../file-kinds.ts';
import { trueSince } from './blame.ts';
import { listed } from './check.ts';
import type { Evidence, TestRun } from './evidence.ts';
import { differs, firstMoment, ownChanges, type Play } from './play.ts';

const OUTPUT_LINES = 12;

export const failures = (run: TestRun | undefined): TestCase[] =>
  (run?.tests ?? []).filter((test) => test.status === 'failed');

export const isRed = (run: TestRun): boolean => run.timedOut || run.exitCode !== 0 || failures(run).length > 0;

/** A user names a test by its full title, the end of that title, or its file. */
export function isNamed(test: TestCase, name: string): boolean {
  return (
    test.name === name ||
    test.name.endsWith(` > ${name}`) ||
    test.file === name ||
    `${test.file}::${test.name}` === name
  );
}

/** Whether a test of the first run is green in a later one. A file that crashed is green once its tests are. */
export function isGreenIn(run: TestRun, test: TestCase): boolean {
  const same = (run.tests ?? []).filter(
    ({ file, name }) => file === test.file && (test.wholeFile || name === test.name),
  );
  const real = same.filter(({ wholeFile }) => !wholeFile);
  return real.some(({ status }) => status === 'passed') && same.every(({ status }) => status !== 'failed');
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

/** The tests and test configuration that the agent changed, apart from those that it may edit. */
export function changedTests(play: Play, { trial }: Evidence): string[] {
  const editable = globMatcher(trial.card.rules.editable);
  return ownChanges(play).filter((path) => shapesTests(path, trial.testing?.scripts ?? []) && !editable(path));
}

/** Where in the record one of `paths` last changed. */
export function lastChange(play: Play, paths: readonly string[]): number | undefined {
  const last = play.moments.at(-1) ?? firstMoment(play);
  return paths.length === 0
    ? undefined
    : trueSince(play, (now) => !paths.some((path) => differs(play, now, last, path)))?.at;
}
