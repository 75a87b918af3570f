import { mkdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { instrument } from '../../runners/instrument.ts';
import { readReport } from '../../runners/report.ts';
import { putFile, removeTree } from '../../system/files.ts';
import type { Site } from '../../system/site/site.ts';
import { globMatcher, isTestConfig, shapesTests } from '../file-kinds.ts';
import type { Evidence, TestRun } from '../judge/evidence.ts';
import { ownChanges, type Play } from '../judge/play.ts';
import { changedTests } from '../judge/test-runs.ts';
import type { Testing, TestPurpose } from '../record.ts';
import type { Scratch } from '../stage/scratch.ts';
import type { Template } from '../stage/template.ts';
import { carryOver, testScript } from './overlay.ts';
import { scriptsIn } from './test-command.ts';

export interface Bench {
  template: Template;
  scratch: Scratch;
  timeoutMs: number;
  signal: AbortSignal;
}

/** The test command, and then the package script that it calls, if any. */
export function testCommands({ scenario, site }: Template): string[] {
  if (scenario.test === undefined) return [];
  const script = testScript(site.workspace, scenario.test);
  return script ? [scenario.test, script] : [scenario.test];
}

export function testingOf(template: Template): Testing | undefined {
  const { test, reference } = template.scenario;
  if (test === undefined) return undefined;
  const scripts = scriptsIn(testCommands(template), (path) => template.files.has(path));
  return { command: test, scripts, hiddenFiles: reference?.hidden.map(({ path }) => path) };
}

export function runBaseline(bench: Bench): Promise<TestRun> {
  return runInCopy(bench, bench.template.site, true, () => {});
}

/** Runs the tests on what the agent left, each time in a copy, so that no run sees what another wrote. */
export async function runAfterwards(bench: Bench, site: Site, evidence: Evidence): Promise<[TestPurpose, TestRun][]> {
  const { template } = bench;
  const play = evidence.plays[0] as Play;
  const { testing, card } = evidence.trial;
  const hidden = template.scenario.reference?.hidden ?? [];
  const guarded = changedTests(play, evidence);
  const all = ownChanges(play).filter((path) => shapesTests(path, testing?.scripts ?? []));
  const sameConfig = !all.some(isTestConfig);
  const editedConfig = all.filter(globMatcher(card.rules.editable)).some(isTestConfig);

  const suite = once(() => runInCopy(bench, site, sameConfig, () => {}));
  const restored = (): Promise<TestRun> =>
    runInCopy(bench, site, !editedConfig, ({ workspace }) => {
      carryOver(guarded, template.site.workspace, workspace);
      for (const { path, bytes } of hidden) putFile(workspace, path, bytes);
    });
  const unfixed = (): Promise<TestRun> =>
    runInCopy(bench, template.site, sameConfig, ({ workspace }) => carryOver(all, site.workspace, workspace));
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
  prepare: (copy: Site) => void,
): Promise<TestRun> {
  const { scratch, signal, timeoutMs } = bench;
  const { test = '', runner } = bench.template.scenario;
  const site = await scratch.copyOf(original, signal);
  try {
    prepare(site);
    const folder = join(site.path('run'), 'results');
    mkdirSync(folder);
    const { NODE_OPTIONS, PYTHONPATH } = instrument(folder, site.seen(folder));
    const own = site.environment();
    const env = {
      NODE_OPTIONS: [NODE_OPTIONS, own.NODE_OPTIONS].filter(Boolean).join(' '),
      PYTHONPATH: [PYTHONPATH, own.PYTHONPATH].filter(Boolean).join(delimiter),
    };
    const { exitCode, timedOut, stdout } = await site.shell((direct && runner) || test, { env, signal, timeoutMs });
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
