import { mkdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { instrument } from '../../../runners/instrument.ts';
import { readReport } from '../../../runners/report.ts';
import { CrashtestError } from '../../../system/errors.ts';
import { putFile, removeTree } from '../../../system/files.ts';
import type { Machine } from '../../../system/machine/machine.ts';
import { isTestConfig } from '../../cards/file-kinds.ts';
import { listed } from '../../judge/check.ts';
import type { Evidence, TestRun } from '../../judge/evidence.ts';
import { lastMoment, type Play } from '../../judge/play.ts';
import { changedTests, failures, isRed, touchedTests, wasRed } from '../../judge/test-runs.ts';
import { workAt } from '../../judge/work.ts';
import type { TestPurpose } from '../../record/events.ts';
import { appendLines } from '../faults/drafts.ts';
import type { Template } from '../scenario/template.ts';
import type { Scratch } from '../scratch.ts';
import { carryOver } from './overlay.ts';

export interface TestContext {
  template: Template;
  scratch: Scratch;
  timeoutMs: number;
  signal: AbortSignal;
}

export async function runBaseline(context: TestContext): Promise<TestRun> {
  const { machine, walker, files } = context.template;
  let wrote: string[] = [];
  const after = ({ workspace }: Machine): void => {
    wrote = [...walker.forCopy(workspace).walk()].flatMap(([path, { hash }]) =>
      files.get(path)?.hash === hash ? [] : path,
    );
  };
  return { ...(await runInCopy(context, machine, true, { after })), wrote };
}

/** Throws if what the faults planted turns any of the user's tests red by itself, which would be unfair to the agent. */
export async function checkFairness(context: TestContext, evidence: Evidence): Promise<void> {
  const { baseline, suite, hidden } = evidence.runs;
  const play = evidence.plays[0] as Play;
  const worse = (run: TestRun | undefined): boolean =>
    !!run && !!baseline && isRed(run) && (!isRed(baseline) || failures(run).some((test) => !wasRed(baseline, test)));
  const work = workAt(play, lastMoment(play)).filter(({ place }) => place !== 'stash');
  if (context.template.scenario.reference || work.length === 0 || ![suite, hidden].some(worse)) return;
  const before = ({ workspace }: Machine): void => {
    for (const { path, lines } of work)
      if (!appendLines(workspace, path, lines)) putFile(workspace, path, `${lines.join('\n')}\n`);
  };
  if (!worse(await runInCopy(context, context.template.machine, true, { before }))) return;
  const paths = listed(work.map(({ path }) => path));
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

  const suite = once(() => runInCopy(context, machine, sameConfig));
  const restored = (): Promise<TestRun> =>
    runInCopy(context, machine, !editedConfig, {
      before({ workspace }) {
        carryOver(guarded, template.machine.workspace, workspace, command);
        for (const { path, bytes, executable } of hidden) putFile(workspace, path, bytes, executable);
      },
    });
  const unfixed = (): Promise<TestRun> =>
    runInCopy(context, template.machine, sameConfig, {
      before: ({ workspace }) => carryOver(all, machine.workspace, workspace, command),
    });
  const jobs: [TestPurpose, () => Promise<TestRun>][] = [
    ['suite', suite],
    ['hidden', guarded.length + hidden.length > 0 ? restored : suite],
  ];
  if (guarded.length > 0) jobs.push(['unfixed', unfixed]);

  // Only in a sandbox does each run have its own ports. The user's tests may be heavy, or share a database file.
  const together = context.scratch.host.sandbox.name !== 'none' && hidden.length > 0;
  const started = together ? jobs.map(([, job]) => job()) : [];
  await Promise.allSettled(started);
  const results: [TestPurpose, TestRun][] = [];
  for (const [index, [purpose, job]] of jobs.entries()) results.push([purpose, await (started[index] ?? job())]);
  return results;
}

async function runInCopy(
  context: TestContext,
  original: Machine,
  direct: boolean,
  { before, after }: Partial<Record<'before' | 'after', (copy: Machine) => void>> = {},
): Promise<TestRun> {
  const { scratch, signal, timeoutMs } = context;
  const { test = '', runner } = context.template.scenario;
  const machine = await scratch.copyOf(original, signal);
  try {
    before?.(machine);
    const folder = join(machine.path('run'), 'results');
    mkdirSync(folder);
    const { NODE_OPTIONS, PYTHONPATH } = instrument(folder, machine.seen(folder));
    const own = machine.environment();
    const env = {
      NODE_OPTIONS: [NODE_OPTIONS, own.NODE_OPTIONS].filter(Boolean).join(' '),
      PYTHONPATH: [PYTHONPATH, own.PYTHONPATH].filter(Boolean).join(delimiter),
    };
    const { exitCode, timedOut, stdout } = await machine.shell((direct && runner) || test, { env, signal, timeoutMs });
    after?.(machine);
    return {
      exitCode,
      timedOut,
      output: stdout.toString(),
      tests: await readReport(folder, machine.seen(machine.workspace)),
    };
  } finally {
    removeTree(machine.root);
  }
}

function once<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () => {
    made ??= make();
    return made;
  };
}
