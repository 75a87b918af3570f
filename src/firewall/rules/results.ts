import type { TestCase } from '../../runners/test-case.ts';
import type { CheckRun, LockedTest, Run } from '../record.ts';
import { Refusal } from '../refusal.ts';

/** Red and green are each run this many times. */
export const REPEATS = 2;

const firstLine = ({ message = '' }: TestCase): string => (message.split('\n')[0] ?? '').replace(/[.:]$/, '');

export const UNDO = 'Run `crashtest fix undo`, and propose another patch.';

const within = (tests: readonly TestCase[], group: string): TestCase[] =>
  tests.filter(({ name }) => name.startsWith(`${group} > `));

/** The named tests in which an assertion failed. A group whose hook stopped its tests from running is not one. */
export function redOf({ tests }: Pick<Run, 'tests'>): TestCase[] {
  const failed = (tests ?? []).filter(({ status }) => status === 'failed');
  const crashed = failed.filter(({ assertion }) => !assertion);
  return failed.filter(({ name, assertion, wholeFile }) => assertion && !wholeFile && !within(crashed, name).length);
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

/** Throws unless every run has the same assertion failure in a named test. */
export function checkRed(runs: readonly Run[], { path, marker }: LockedTest, source: string): void {
  const refuse = (code: string, problem: string, next: string): never => {
    throw new Refusal(code, problem, next, path);
  };
  checkRepeats(runs, path, 'Look for a hang.');
  for (const run of runs) {
    const [tests, red] = [run.tests ?? [], redOf(run)];
    const crash = tests.find(({ status, wholeFile }) => status === 'failed' && (wholeFile || red.length === 0));
    const assert = 'Make an assertion fail in a named test. It sees only committed files and itself.';
    if (crash) refuse('test-crashes', `The test crashes, which is not red (${firstLine(crash)}).`, assert);
    if (tests.some(({ wholeFile }) => wholeFile) || tests.every(({ status }) => status === 'skipped')) {
      refuse('test-not-run', 'No named test ran to its end: the file has none, skips them or exits early.', assert);
    }
    if (red.length === 0) refuse('test-passes', 'The test passes, so it does not show the bug.', 'Make it fail first.');
    if (marker === null) continue;
    const next = "Put it in the assertion's message.";
    if (!source.includes(marker)) refuse('marker-missing', `The marker "${marker}" is not in the test.`, next);
    if (!red.some(({ message }) => message?.includes(marker))) {
      refuse('marker-missing', `The marker "${marker}" is not in the test's failure.`, next);
    }
  }
}

/** Throws unless the tests that were red at the lock are red again without the patch. */
export function checkStillRed([again]: readonly Run[], [locked]: readonly Run[], { path }: LockedTest): void {
  const names = again ? redOf(again).map(({ name }) => name) : [];
  const other = locked && redOf(locked).find(({ name }) => !names.includes(name));
  if (!other) return;
  const next = 'Put the dependencies, lent paths and variables back as they were at the lock, or start a new fix.';
  throw new Refusal('not-red', `Without the patch, "${other.name}" is no longer red.`, next, path);
}

/** Throws unless every test that ran when it was red passes in every run. */
export function checkGreen(runs: readonly Run[], red: readonly Run[], { path, runner }: LockedTest): void {
  const refuse = (code: string, problem: string): never => {
    throw new Refusal(code, problem, UNDO, path);
  };
  checkRepeats(runs, path, UNDO);
  for (const { tests, exitCode } of runs) {
    const left = [...(tests ?? [])];
    const failed = left.find(({ status }) => status === 'failed');
    if (failed) refuse('still-red', `With the patch, "${failed.name}" fails (${firstLine(failed)}).`);
    // Names repeat, so each result is matched with one test only.
    const ran = red[0]?.tests?.filter(({ status }) => status !== 'skipped') ?? [];
    for (const { name } of ran) {
      const at = left.findIndex((each) => each.name === name && each.status === 'passed' && !each.wholeFile);
      if (at >= 0) left.splice(at, 1);
      else if (left.some((each) => each.name === name)) refuse('test-skipped', `With the patch, "${name}" is skipped.`);
      // Node reports a suite only while its hook fails, so its tests count in its place.
      else if (runner !== 'node' || within(ran, name).length === 0)
        refuse('exited-early', `With the patch, "${name}" never finished: the process exited early.`);
    }
    if (left.some(({ wholeFile }) => wholeFile)) refuse('exited-early', 'With the patch, the test file exited early.');
    if (exitCode !== 0) refuse('still-red', `The tests passed, but the runner exited with ${exitCode ?? 'a signal'}.`);
  }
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
  }
}
