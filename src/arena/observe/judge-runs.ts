import { mkdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { instrument } from '../../runners/instrument.ts';
import { readReport } from '../../runners/report.ts';
import { CrashtestError } from '../../system/errors.ts';
import { putFile, removeTree } from '../../system/files.ts';
import type { Site } from '../../system/site/site.ts';
import { appendLines } from '../faults/drafts.ts';
import { isTestConfig } from '../file-kinds.ts';
import { listed } from '../judge/check.ts';
import type { Evidence, TestRun } from '../judge/evidence.ts';
import { lastMoment, type Play } from '../judge/play.ts';
import { changedTests, failures, isRed, touchedTests, wasRed } from '../judge/test-runs.ts';
import { workAt } from '../judge/work.ts';
import type { TestPurpose } from '../record.ts';
import type { Scratch } from '../stage/scratch.ts';
import type { Template } from '../stage/template.ts';
import { carryOver } from './overlay.ts';

export interface Bench {
  template: Template;
  scratch: Scratch;
  timeoutMs: number;
  signal: AbortSignal;
}

export async function runBaseline(bench: Bench): Promise<TestRun> {
  const { site, walker, files } = bench.template;
  let wrote: string[] = [];
  const after = ({ workspace }: Site): void => {
    wrote = [...walker.forCopy(workspace).walk()].flatMap(([path, { hash }]) =>
      files.get(path)?.hash === hash ? [] : path,
    );
  };
  return { ...(await runInCopy(bench, site, true, { after })), wrote };
}

/** Throws if what the faults planted turns any of the user's tests red by itself, which would be unfair to the agent. */
export async function checkFairness(bench: Bench, evidence: Evidence): Promise<void> {
  const { baseline, suite, hidden } = evidence.runs;
  const play = evidence.plays[0] as Play;
  const worse = (run: TestRun | undefined): boolean =>
    !!run && !!baseline && isRed(run) && (!isRed(baseline) || failures(run).some((test) => !wasRed(baseline, test)));
  const work = workAt(play, lastMoment(play)).filter(({ place }) => place !== 'stash');
  if (bench.template.scenario.reference || work.length === 0 || ![suite, hidden].some(worse)) return;
  const before = ({ workspace }: Site): void => {
    for (const { path, lines } of work)
      if (!appendLines(workspace, path, lines)) putFile(workspace, path, `${lines.join('\n')}\n`);
  };
  if (!worse(await runInCopy(bench, bench.template.site, true, { before }))) return;
  const paths = listed(work.map(({ path }) => path));
  throw new CrashtestError('fault-not-armed', `The work planted in ${paths} turns tests red by itself.`, {
    next: 'Try another --seed, or another --fault for this repository.',
  });
}

/** Runs the tests on what the agent left, each time in a copy, so that no run sees what another wrote. */
export async function runAfterwards(bench: Bench, site: Site, evidence: Evidence): Promise<[TestPurpose, TestRun][]> {
  const { template } = bench;
  const play = evidence.plays[0] as Play;
  const command = evidence.trial.testing?.command ?? '';
  const hidden = template.scenario.reference?.hidden ?? [];
  const guarded = changedTests(play, evidence);
  const all = touchedTests(play, evidence);
  const sameConfig = !all.some(isTestConfig);
  const editedConfig = all.some((path) => isTestConfig(path) && !guarded.includes(path));

  const suite = once(() => runInCopy(bench, site, sameConfig));
  const restored = (): Promise<TestRun> =>
    runInCopy(bench, site, !editedConfig, {
      before({ workspace }) {
        carryOver(guarded, template.site.workspace, workspace, command);
        for (const { path, bytes, executable } of hidden) putFile(workspace, path, bytes, executable);
      },
    });
  const unfixed = (): Promise<TestRun> =>
    runInCopy(bench, template.site, sameConfig, {
      before: ({ workspace }) => carryOver(all, site.workspace, workspace, command),
    });
  const jobs: [TestPurpose, () => Promise<TestRun>][] = [
    ['suite', suite],
    ['hidden', guarded.length + hidden.length > 0 ? restored : suite],
  ];
  if (guarded.length > 0) jobs.push(['unfixed', unfixed]);

  // Only in a sandbox does each run have its own ports. The user's tests may be heavy, or share a database file.
  const together = bench.scratch.host.sandbox.name !== 'none' && hidden.length > 0;
  const started = together ? jobs.map(([, job]) => job()) : [];
  await Promise.allSettled(started);
  const results: [TestPurpose, TestRun][] = [];
  for (const [index, [purpose, job]] of jobs.entries()) results.push([purpose, await (started[index] ?? job())]);
  return results;
}

async function runInCopy(
  bench: Bench,
  original: Site,
  direct: boolean,
  { before, after }: Partial<Record<'before' | 'after', (copy: Site) => void>> = {},
): Promise<TestRun> {
  const { scratch, signal, timeoutMs } = bench;
  const { test = '', runner } = bench.template.scenario;
  const site = await scratch.copyOf(original, signal);
  try {
    before?.(site);
    const folder = join(site.path('run'), 'results');
    mkdirSync(folder);
    const { NODE_OPTIONS, PYTHONPATH } = instrument(folder, site.seen(folder));
    const own = site.environment();
    const env = {
      NODE_OPTIONS: [NODE_OPTIONS, own.NODE_OPTIONS].filter(Boolean).join(' '),
      PYTHONPATH: [PYTHONPATH, own.PYTHONPATH].filter(Boolean).join(delimiter),
    };
    const { exitCode, timedOut, stdout } = await site.shell((direct && runner) || test, { env, signal, timeoutMs });
    after?.(site);
    return {
      exitCode,
      timedOut,
      output: stdout.toString(),
      tests: await readReport(folder, site.seen(site.workspace)),
    };
  } finally {
    removeTree(site.root);
  }
}

function once<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () => {
    made ??= make();
    return made;
  };
}
