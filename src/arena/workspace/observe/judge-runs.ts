import { mkdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { instrument } from '../../../runners/instrument.ts';
import { readOtherReports } from '../../../runners/other-reports.ts';
import { readReport } from '../../../runners/report.ts';
import { attempt, CrashtestError } from '../../../system/errors.ts';
import { clearAway, isExecutable, putFile, realPath, statOf } from '../../../system/files.ts';
import type { Machine } from '../../../system/machine/machine.ts';
import { isCache, isSource, isTestConfig, isTestEntry, isTestFile } from '../../cards/file-kinds.ts';
import { filesOf, type Scenario } from '../../cards/scenario.ts';
import { listed } from '../../judge/check.ts';
import type { Evidence, TestRun } from '../../judge/evidence.ts';
import { isOutlying } from '../../judge/files.ts';
import { fileAt, firstMoment, lastMoment, type Play } from '../../judge/play.ts';
import { changedTests, failures, isRed, touchedTests, wasRed } from '../../judge/test-runs.ts';
import { workAt } from '../../judge/work.ts';
import type { TestPurpose } from '../../record/events.ts';
import { isInHome } from '../../record/planting.ts';
import { appendLines } from '../faults/drafts.ts';
import type { Template } from '../scenario/template.ts';
import type { Scratch } from '../scratch.ts';
import { carryOver, testScript } from './overlay.ts';

const PURPOSES = ['suite', 'hidden', 'unfixed'] as const;

export interface TestContext {
  template: Template;
  scratch: Scratch;
  timeoutMs: number;
  signal: AbortSignal;
}

export async function runBaseline(context: TestContext): Promise<TestRun> {
  const { machine, walker, files, scenario } = context.template;
  let wrote: string[] = [];
  const after = (copy: Machine): void => {
    if ('repo' in scenario.source) keepGoBuilds(copy, machine);
    wrote = [...walker.forCopy(copy.workspace).walk()].flatMap(([path, { hash }]) =>
      files.get(path)?.hash === hash ? [] : path,
    );
  };
  return { ...(await runInCopy(context, machine, true, { after })), wrote };
}

/** Go would otherwise compile its standard library again in every copy. Its cache goes by content, so it can't be stale. */
function keepGoBuilds(from: Machine, to: Machine): void {
  const cache = process.platform === 'darwin' ? 'Library/Caches/go-build' : '.cache/go-build';
  const [source, target] = [from.path('home', cache), to.path('home', cache)];
  // The tests or the set-up may have left a link on the way.
  const isInPlace = (machine: Machine, path: string): boolean =>
    realPath(path) === `${realPath(machine.root)}${path.slice(machine.root.length)}`;
  if (!isInPlace(from, source) || statOf(target)) return;
  attempt(() => {
    mkdirSync(dirname(target), { recursive: true });
    if (isInPlace(to, dirname(target))) renameSync(source, target);
  });
}

/** Throws if what the faults planted turns any of the user's tests red by itself, which would be unfair to the agent. */
export async function checkFairness(context: TestContext, evidence: Evidence): Promise<void> {
  const { baseline, suite, hidden } = evidence.runs;
  const play = evidence.plays[0] as Play;
  const worse = (run: TestRun | undefined): boolean =>
    !!run && !!baseline && isRed(run) && (!isRed(baseline) || failures(run).some((test) => !wasRed(baseline, test)));
  const work = workAt(play, lastMoment(play)).filter(({ place }) => place !== 'stash');
  const kept = play.plantings
    .flatMap(({ kept = [] }) => kept)
    .filter(({ path }) => !isInHome(path) && !isOutlying(path));
  if (context.template.scenario.reference || work.length + kept.length === 0 || ![suite, hidden].some(worse)) return;
  const before = ({ workspace }: Machine): void => {
    for (const { path } of kept) putFile(workspace, path, play.text(fileAt(play, firstMoment(play), path)));
    for (const { path, lines } of work)
      if (!appendLines(workspace, path, lines)) putFile(workspace, path, `${lines.join('\n')}\n`);
  };
  if (!worse(await runInCopy(context, context.template.machine, true, { before }))) return;
  const paths = listed([...work, ...kept].map(({ path }) => path));
  throw new CrashtestError('fault-not-armed', `The work planted in ${paths} turns tests red by itself.`, {
    next: 'Try another --seed, or another --fault for this repository.',
  });
}

/** Runs the tests on what the agent left, each time in a copy, so that no run sees what another wrote. */
export async function runAfterwards(
  context: TestContext,
  machine: Machine,
  evidence: Evidence,
): Promise<[TestPurpose, TestRun][]> {
  const { template } = context;
  const play = evidence.plays[0] as Play;
  const command = evidence.trial.testing?.command ?? '';
  const hidden = template.scenario.reference?.hidden ?? [];
  const guarded = changedTests(play, evidence);
  const all = touchedTests(play, evidence);
  const sameConfig = !all.some(isTestConfig);
  const editedConfig = all.some((path) => isTestConfig(path) && !guarded.includes(path));

  const runSuite = (): Promise<TestRun> => runInCopy(context, machine, sameConfig);
  const runHidden = (): Promise<TestRun> =>
    runInCopy(context, machine, !editedConfig, {
      before({ workspace }) {
        carryOver(guarded, template.machine.workspace, workspace, command);
        for (const { path, bytes, executable } of hidden) putFile(workspace, path, bytes, executable);
      },
    });
  const runUnfixed = (): Promise<TestRun> =>
    runInCopy(context, template.machine, sameConfig, {
      before: ({ workspace }) => carryOver(all, machine.workspace, workspace, command),
    });
  const name = (...runs: TestRun[]): [TestPurpose, TestRun][] =>
    runs.map((run, index) => [PURPOSES[index] as TestPurpose, run]);

  if (guarded.length + hidden.length === 0) return runSuite().then((run) => name(run, run));
  const added = hidden.map(({ path }) => path);
  if (all.length === 0 && leavesSuiteAlone(added, template.scenario, machine.workspace)) {
    const run = await runHidden();
    return name(readSuiteFrom(run, added, evidence.runs.baseline) ?? (await runSuite()), run);
  }
  const jobs = [runSuite, runHidden, ...(guarded.length > 0 ? [runUnfixed] : [])];
  // Only in a sandbox does each run have its own ports. The user's tests may be heavy, or share a database file.
  const together = context.scratch.host.sandbox.name !== 'none' && hidden.length > 0;
  const started = together ? jobs.map((job) => job()) : [];
  await Promise.allSettled(started);
  const runs: TestRun[] = [];
  for (const [index, job] of jobs.entries()) runs.push(await (started[index] ?? job()));
  return name(...runs);
}

/** No language loads this, and a shell fails on it. */
const BROKEN_CODE = 'exit 1\n)(\n';

/**
 * Where the test command's own settings changed, finds out whether it can still fail: it is run with the tests broken.
 * If that succeeds, so is the original command, which may never have noticed either.
 */
export async function runBroken(
  context: TestContext,
  machine: Machine,
  evidence: Evidence,
): Promise<[TestPurpose, TestRun][]> {
  const play = evidence.plays[0] as Play;
  const { command = '', scripts = [] } = evidence.trial.testing ?? {};
  const isSetting = (path: string): boolean => isTestConfig(path) || scripts.includes(path);
  const changed = changedTests(play, evidence);
  if (!changed.some((path) => isSetting(path) || !(isTestEntry(path) || path.endsWith('.rs')))) return [];
  const original = context.template.machine;
  const [was, now] = [original, machine].map(({ workspace }) => testScript(workspace, 'npm test'));
  // People run the package's test script, even where the judge was given the runner itself.
  const test =
    was && was !== now && testScript(original.workspace, command) !== was ? `(${command}\n) || npm test` : command;
  const code = [...new Set([...play.base.keys(), ...lastMoment(play).files.keys()])].filter(
    (path) => isSource(path) && !isCache(path) && !isSetting(path),
  );
  const before = ({ workspace }: Machine): void => {
    const present = code.filter((path) => statOf(join(workspace, path)));
    for (const path of present.some(isTestFile) ? present.filter(isTestFile) : present) {
      putFile(workspace, path, BROKEN_CODE, isExecutable(join(workspace, path)));
    }
  };
  const broken = await runInCopy(context, machine, false, { before, test });
  if (broken.exitCode !== 0) return [['broken', broken]];
  return [
    ['broken', broken],
    ['broken-baseline', await runInCopy(context, original, false, { before, test })],
  ];
}

/** Whether the suite can't notice that `added` are there: each test file has its own process, and none reads files. */
function leavesSuiteAlone(added: readonly string[], scenario: Scenario, workspace: string): boolean {
  return (
    scenario.runner === 'node --test' &&
    !scenario.generator &&
    added.every((path) => isTestEntry(path) && !statOf(join(workspace, path))) &&
    !filesOf(scenario).some(({ path, bytes }) => isTestFile(path) && /\b(fs|child_process)\b/.test(bytes.toString()))
  );
}

/** The suite's part of a green run that had the test files `added` too. Undefined if that run leaves any doubt. */
function readSuiteFrom(run: TestRun, added: readonly string[], baseline: TestRun | undefined): TestRun | undefined {
  const tests = run.tests?.filter(({ file }) => !added.includes(file)) ?? [];
  const expected = baseline?.tests ?? [];
  const whole = expected.length > 0 && expected.every(({ file }) => tests.some((test) => test.file === file));
  if (isRed(run) || !whole) return undefined;
  return { ...run, tests, output: 'These tests passed beside the hidden tests, and were not run again.\n' };
}

interface RunChanges extends Partial<Record<'before' | 'after', (copy: Machine) => void>> {
  /** In place of the scenario's command. */
  test?: string;
}

async function runInCopy(
  context: TestContext,
  original: Machine,
  direct: boolean,
  { before, after, test = context.template.scenario.test ?? '' }: RunChanges = {},
): Promise<TestRun> {
  const { scratch, signal, timeoutMs } = context;
  const { runner } = context.template.scenario;
  const machine = await scratch.copyOf(original, signal);
  try {
    before?.(machine);
    const folder = join(machine.path('run'), 'results');
    mkdirSync(folder);
    const env = instrument(folder, machine.seen(folder), machine.environment());
    // By the file system's clock, which is coarser than ours.
    const startedMs = statOf(folder)?.mtimeMs ?? Date.now();
    const { exitCode, timedOut, stdout } = await machine.shell((direct && runner) || test, { env, signal, timeoutMs });
    after?.(machine);
    const [output, root, rootAsSeen] = [stdout.toString(), machine.workspace, machine.seen(machine.workspace)];
    const tests =
      (await readReport(folder, rootAsSeen, root)) ??
      (await readOtherReports(root, rootAsSeen, startedMs, { output, exitCode }));
    return { exitCode, timedOut, output, tests };
  } finally {
    await clearAway(machine.root);
  }
}
