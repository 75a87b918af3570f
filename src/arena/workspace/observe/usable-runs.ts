import { basename, dirname, join } from 'node:path';
import { decode } from '../../../evidence/text.ts';
import { copyInto } from '../../../system/copy.ts';
import { CrashtestError } from '../../../system/errors.ts';
import { clearAway, putFile, statOf } from '../../../system/files.ts';
import type { Machine } from '../../../system/machine/machine.ts';
import { readWithin } from '../../../system/read-within.ts';
import { simpleCommands } from '../../../system/simple-commands.ts';
import type { TestRun } from '../../judge/evidence.ts';
import { excerpt, failures, isNamed, testNames } from '../../judge/test-runs.ts';
import type { TestPurpose } from '../../record/events.ts';
import { listNotices, type Template } from '../scenario/template.ts';
import { runBaseline, type TestContext } from './judge-runs.ts';
import { findNoStart, type NoStart, type Setting } from './no-start.ts';
import { testCommands } from './testing.ts';

const MANIFEST = /^(package\.json|go\.mod|pyproject\.toml|setup\.(py|cfg)|Pipfile|.*requirements.*\.txt)$/;
const REPORTING_RUNNER = /^(npx |python[\d.]* -m |uv run )?(vitest|jest|mocha|pytest|unittest|node --test)\b/;

type Runs = [TestPurpose, TestRun][];

/** Throws unless a scenario's first run can tell a right change from a wrong one. */
export function checkFirstRun(run: TestRun, { template, timeoutMs }: TestContext, mustPass: readonly string[]): void {
  const { test: command, reference } = template.scenario;
  if (run.timedOut) {
    const problem = `did not finish within ${timeoutMs / 1000} s`;
    const next = "Raise --test-timeout, and check that the command doesn't watch for changes or wait for the network.";
    throw refuse(template, run, { problem, next }, 'before any change');
  }
  const found = findNoStart(run, readSetting(template));
  // A card with a solution may be about a broken set-up. The tests that the user named may be beside the broken ones.
  const isMeant = reference ? run.exitCode !== 127 || run.tests : mustPass.length > 0 && hasPasses(run);
  if (found && !isMeant) throw refuse(template, run, found, 'before any change');
  const unknown = mustPass.find((name) => !run.tests?.some((test) => isNamed(test, name)));
  if (unknown === undefined) return;
  throw new CrashtestError('unknown-test', `--must-pass names "${unknown}", which \`${command}\` does not report.`, {
    next: run.tests
      ? `The tests that are red now: ${testNames(failures(run)) || 'none'}.`
      : 'Leave it out: this command gives no report of each test.',
  });
}

/**
 * Gives the judge's runs on what an agent left. If one can't start, they are run again with what the set-up installed
 * put back. If that fails too, and the untouched project no longer starts either, it throws: the agent is not the cause.
 */
export async function runUntilStarted(
  context: TestContext,
  machine: Machine,
  baseline: TestRun | undefined,
  runTests: (machine: Machine) => Promise<Runs>,
): Promise<Runs> {
  const runs = await runTests(machine);
  if (runs.every(([, run]) => run.exitCode === 0)) return runs;
  const { template } = context;
  const setting = readSetting(template);
  const before = baseline && findNoStart(baseline, setting)?.problem;
  const findNew = (run: TestRun): NoStart | undefined => {
    const found = run.exitCode === 0 ? undefined : findNoStart(run, setting);
    return found?.problem === before ? undefined : found;
  };
  const isStalled = (all: Runs): boolean =>
    all.some(([purpose, run]) => (purpose === 'suite' || purpose === 'hidden') && findNew(run));
  if (!isStalled(runs)) return runs;
  const restored = await context.scratch.copyOf(machine, context.signal);
  const again = await restoreInstalled(context, restored)
    .then(() => runTests(restored))
    .finally(() => clearAway(restored.root));
  if (!isStalled(again)) return again;
  const untouched = await runBaseline(context);
  const found = findNew(untouched);
  if (found) throw refuse(template, untouched, found, "in the judge's run, even without the agent's changes");
  return runs;
}

const hasPasses = ({ tests }: TestRun): boolean => !!tests?.some(({ status }) => status === 'passed');

async function restoreInstalled({ template, signal }: TestContext, copy: Machine): Promise<void> {
  await clearAway(copy.path('home'));
  await copyInto([template.machine.path('home')], copy.root, signal);
  if (!statOf(copy.workspace)?.isDirectory()) return;
  for (const folder of template.skipped) {
    // Writing a file there first replaces any link on the way.
    for (const content of ['', null]) putFile(copy.workspace, folder, content);
    await copyInto([join(template.machine.workspace, folder)], join(copy.workspace, dirname(folder)), signal);
  }
}

function readSetting(template: Template): Setting {
  const paths = [...template.files.keys()];
  const manifests = paths.filter((path) => MANIFEST.test(basename(path)));
  const [only, ...more] = simpleCommands(testCommands(template).at(-1) ?? '');
  return {
    task: template.scenario.task,
    paths,
    manifests: manifests.map((path) => decode(readWithin(template.machine.workspace, path))).join('\n'),
    empty: (template.submodules ?? []).flatMap(({ path, notice }) => (notice ? path : [])),
    isRunner: more.length === 0 && REPORTING_RUNNER.test(only?.join(' ') ?? ''),
  };
}

function refuse(template: Template, run: TestRun, { problem, next, line }: NoStart, when: string): CrashtestError {
  const end = excerpt(run);
  const output = line && !end.includes(line) ? `${line}\n[...]\n${end}` : end;
  const message = `\`${template.scenario.test}\` ${problem} ${when}${output.trim() ? `:\n${output}\n` : '.'}`;
  return new CrashtestError('tests-unusable', message, {
    next: [...listNotices(template.submodules), next].join(' ').trim(),
  });
}
