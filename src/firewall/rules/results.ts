import type { TestCase } from '../../runners/test-case.ts';
import { lockedFiles } from '../locked-files.ts';
import type { CheckRun, Locked, Run } from '../record.ts';
import { Refusal } from '../refusal.ts';
import { checkKept, namedTests, unmatched } from './kept.ts';
import { isProtected, matches, type Scope } from './scope.ts';

export type Lock = Pick<Locked, 'test' | 'runs' | 'baseline'>;

/** Red and green are each run this many times. */
export const REPEATS = 2;

const firstLine = ({ message = '' }: TestCase): string => (message.split('\n')[0] ?? '').replace(/[.:]$/, '');

export const UNDO = 'Run `crashtest fix undo`, and propose another patch.';

const within = (tests: readonly TestCase[], group: string): TestCase[] =>
  tests.filter(({ name }) => name.startsWith(`${group} > `));

const failedIn = (run: Run | undefined): TestCase[] => namedTests(run).filter(({ status }) => status === 'failed');

/** The old tests that failed at the base and still do. They show nothing of this bug, so they are not red. */
export function failingBefore({ runs, baseline }: Lock): TestCase[] {
  const failed = failedIn(runs[0]);
  const fresh = unmatched(failed, failedIn(baseline));
  return failed.filter((test) => !fresh.includes(test));
}

/** The error's name, if its stack reaches the code in scope before any test, helper or fixture. */
function thrownInScope({ thrown }: TestCase, { test }: Lock, scope: Scope): string | undefined {
  const isTest = (file: string): boolean =>
    isProtected(scope, file) || lockedFiles(test).some(({ path }) => path === file);
  const origin = thrown?.files.find((file) => isTest(file) || matches(scope.allow, file));
  return origin === undefined || isTest(origin) ? undefined : thrown?.name;
}

/**
 * The named tests that newly fail, by an assertion or the expected error. A group whose hook stopped its tests from
 * running is not one.
 */
export function redOf(lock: Lock, scope: Scope, run = lock.runs[0]): TestCase[] {
  const { throws } = lock.test;
  const failed = unmatched(failedIn(run), failedIn(lock.baseline));
  const counts = (test: TestCase): boolean =>
    Boolean(test.assertion) || (throws !== undefined && thrownInScope(test, lock, scope) === throws);
  const crashed = failed.filter((test) => !counts(test));
  return failed.filter((test) => counts(test) && !within(crashed, test.name).length);
}

const resultsOf = ({ tests }: Run): string =>
  JSON.stringify(tests?.map(({ name, status, assertion }) => [name, status, Boolean(assertion)].join()).sort());

function checkRepeats(runs: readonly Run[], path: string, ifHung: string): void {
  const next = 'Make it give the same result each time.';
  if (runs.some(({ timedOut }) => timedOut)) {
    const longer = 'If it is only slow, run `crashtest fix abort` and start again with a longer --timeout.';
    throw new Refusal('test-timed-out', 'The test ran out of time.', `${ifHung} ${longer}`, path);
  }
  // A file that crashed or exited early is not run again, and has a refusal of its own.
  if (runs.length !== REPEATS && !runs[0]?.tests?.some(({ wholeFile }) => wholeFile)) {
    throw new Refusal('test-flaky', `The test did not run ${REPEATS} times.`, next, path);
  }
  if (new Set(runs.map(resultsOf)).size > 1) {
    throw new Refusal('test-flaky', 'The test is flaky: two runs of the same code gave different results.', next, path);
  }
}

function adviseOnCrash(crash: TestCase, lock: Lock, scope: Scope): string {
  const [{ throws }, name] = [lock.test, thrownInScope(crash, lock, scope)];
  if (name) return `If this error is the bug, lock the test with \`--throws ${name}\`.`;
  if (throws === undefined) {
    return 'Make an assertion fail in a named test, which sees only committed and locked files. For an error from the code in scope, add `--throws NAME`.';
  }
  if (!crash.thrown)
    return `Make the code in scope throw ${throws} in a named test. An import, syntax or build error never counts.`;
  return `This ${crash.thrown.name} comes from ${crash.thrown.files[0] ?? 'no file of the project'}, and not from the code in scope.`;
}

/** Throws unless every run keeps the old tests, and has the same red ones. `source` is the text of the locked files. */
export function checkRed(lock: Lock, scope: Scope, source: string): void {
  const { path, marker, throws } = lock.test;
  const refuse = (code: string, problem: string, next: string, file = path): never => {
    throw new Refusal(code, problem, next, file);
  };
  checkRepeats(lock.runs, path, 'Look for a hang.');
  for (const run of lock.runs) {
    const [tests, red] = [run.tests ?? [], redOf(lock, scope, run)];
    const fresh = unmatched(failedIn(run), failedIn(lock.baseline));
    const crashes = red.length > 0 ? [] : fresh.filter(({ assertion }) => !assertion);
    const crash =
      tests.find(({ status, wholeFile }) => status === 'failed' && wholeFile) ??
      crashes.find((each) => thrownInScope(each, lock, scope)) ??
      crashes[0];
    if (crash) {
      const problem = `The test crashes, which is not red (${firstLine(crash)}).`;
      refuse('test-crashes', problem, adviseOnCrash(crash, lock, scope), crash.file.length > 1 ? crash.file : path);
    }
    const unfinished = tests.find(({ wholeFile }) => wholeFile);
    if (unfinished || tests.every(({ status }) => status === 'skipped')) {
      const problem = 'No named test ran to its end: the file has none, skips them or exits early.';
      const next = 'Make an assertion fail in a named test. It sees only committed and locked files.';
      refuse('test-not-run', problem, next, unfinished && unfinished.file.length > 1 ? unfinished.file : path);
    }
    checkKept(lock.baseline, run);
    if (red.length === 0) {
      const [old] = failedIn(run);
      if (old)
        refuse('test-passes', `No new test fails. "${old.name}" fails at the base too.`, 'Add a test that fails.');
      refuse('test-passes', 'The test passes, so it does not show the bug.', 'Make it fail first.');
    }
    if (throws !== undefined && red.every(({ assertion }) => assertion)) {
      refuse('not-thrown', `An assertion fails, but the code in scope throws no ${throws}.`, 'Leave out --throws.');
    }
    if (marker === null) continue;
    const next = "Put it in the assertion's message.";
    if (!source.includes(marker)) refuse('marker-missing', `The marker "${marker}" is not in the test.`, next);
    if (!red.some(({ message }) => message?.includes(marker))) {
      refuse('marker-missing', `The marker "${marker}" is not in the test's failure.`, next);
    }
  }
}

/** Throws unless the tests that were red at the lock are red again without the patch. */
export function checkStillRed(again: Lock, locked: Lock, scope: Scope): void {
  const { path } = locked.test;
  const names = redOf(again, scope).map(({ name }) => name);
  const other = redOf(locked, scope).find(({ name }) => !names.includes(name));
  if (!other) return;
  const next = 'Put the dependencies, lent paths and variables back as they were at the lock, or start a new fix.';
  throw new Refusal('not-red', `Without the patch, "${other.name}" is no longer red.`, next, path);
}

/** Throws unless every test that ran when it was red passes in every run, but for those that failed at the base. */
export function checkGreen(runs: readonly Run[], lock: Lock): void {
  const [{ path, runner }, excused] = [lock.test, failingBefore(lock)];
  const refuse = (code: string, problem: string): never => {
    throw new Refusal(code, problem, UNDO, path);
  };
  checkRepeats(runs, path, UNDO);
  for (const run of runs) {
    const { tests, exitCode } = run;
    const left = [...(tests ?? [])];
    const failures = left.filter(({ status }) => status === 'failed');
    const [failed] = unmatched(failures, excused);
    if (failed) refuse('still-red', `With the patch, "${failed.name}" fails (${firstLine(failed)}).`);
    // Names repeat, so each result is matched with one test only.
    const ran = lock.runs[0]?.tests?.filter((each) => each.status !== 'skipped' && !excused.includes(each)) ?? [];
    for (const { name } of ran) {
      const at = left.findIndex((each) => each.name === name && each.status === 'passed' && !each.wholeFile);
      if (at >= 0) left.splice(at, 1);
      else if (left.some((each) => each.name === name)) refuse('test-skipped', `With the patch, "${name}" is skipped.`);
      // Node reports a suite only while its hook fails, so its tests count in its place.
      else if (runner !== 'node' || within(ran, name).length === 0)
        refuse('exited-early', `With the patch, "${name}" never finished: the process exited early.`);
    }
    if (left.some(({ wholeFile }) => wholeFile)) refuse('exited-early', 'With the patch, the test file exited early.');
    checkKept(lock.baseline, run);
    if (exitCode !== 0 && failures.length === 0)
      refuse('still-red', `The tests passed, but the runner exited with ${exitCode ?? 'a signal'}.`);
  }
}

/** Throws unless the base's own test files, run with the patch, pass all that they passed at the base. */
export function checkOldStillPass(run: Run | undefined, { baseline, test }: Lock): void {
  const passed = (each: Run | undefined): TestCase[] => namedTests(each).filter(({ status }) => status === 'passed');
  const [lost] = unmatched(passed(baseline), passed(run));
  if (!lost) return;
  const failure = run?.tests?.find((each) => each.status === 'failed' && (each.wholeFile || each.name === lost.name));
  const problem = `With the patch, "${lost.name}" as the base has it ${failure ? `fails (${firstLine(failure)})` : 'does not pass'}.`;
  throw new Refusal('old-test-broken', problem, UNDO, lost.file || test.path);
}

/** Throws unless each check passed, with as many passing tests in each file as at the base. */
export function checkChecks(
  runs: readonly CheckRun[],
  commands: readonly string[],
  output: (run: CheckRun) => string,
): void {
  for (const [index, command] of commands.entries()) {
    const run = runs[index];
    if (run?.command !== command) throw new Refusal('check-failed', `The check \`${command}\` did not run.`, UNDO);
    if (run.exitCode !== 0 || run.timedOut) {
      const how = run.timedOut ? 'ran out of time' : `failed with exit code ${run.exitCode}`;
      const tail = output(run).trimEnd().split('\n').slice(-15).join('\n').slice(-2000);
      throw new Refusal('check-failed', `The check \`${command}\` ${how}.`, `${UNDO}${tail && `\n${tail}`}`);
    }
    const after = new Map(run.passed.after);
    for (const [file, count] of run.passed.before) {
      if ((after.get(file) ?? 0) >= count) continue;
      const problem = `Under \`${command}\`, passing tests fell from ${count} to ${after.get(file) ?? 0}: some were skipped, or the process exited early.`;
      throw new Refusal('tests-lost', problem, UNDO, file || undefined);
    }
    if (!run.unedited) continue;
    // Counts come first, since a coverage threshold may well need the new tests.
    const unedited = new Map(run.unedited.passed);
    const fallen = run.passed.before.find(([file, count]) => (unedited.get(file) ?? 0) < count);
    if (fallen || (run.passed.before.length === 0 && run.unedited.exitCode !== 0)) {
      const problem = `With the patch, \`${command}\` fails on the tests, helpers and fixtures as the base has them.`;
      throw new Refusal('old-test-broken', problem, UNDO, fallen?.[0] || undefined);
    }
  }
}
