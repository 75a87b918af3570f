import type { Machine } from '../../../system/machine/machine.ts';
import { readWithin } from '../../../system/read-within.ts';
import type { TestRun } from '../../judge/evidence.ts';
import { isMixedFile } from '../../judge/mixed-files.ts';
import { ownChanges, type Play } from '../../judge/play.ts';
import { changedTests } from '../../judge/test-runs.ts';
import type { TestPurpose } from '../../record/events.ts';
import { checkFairness, runAfterwards, runBroken, type TestContext } from './judge-runs.ts';
import type { TrialLog } from './log.ts';
import { runUntilStarted } from './usable-runs.ts';

export function recordRun(log: TrialLog, purpose: TestPurpose, { tests, output, ...run }: TestRun): void {
  log.append({
    type: 'tests-ran',
    purpose,
    ...run,
    report: tests && log.put(JSON.stringify(tests)),
    output: log.put(output),
  });
}

/** Runs and records the tests that the judge needs, once the baseline is in the record. */
export async function recordTests(context: TestContext, machine: Machine, log: TrialLog): Promise<void> {
  const earlier = log.evidence();
  const play = earlier.plays[0] as Play;
  const paths = new Set([...changedTests(play, earlier), ...ownChanges(play).filter(isMixedFile)]);
  const files = [...paths].flatMap((path): [string, string][] => {
    const bytes = readWithin(context.template.machine.workspace, path);
    return bytes ? [[path, log.put(bytes)]] : [];
  });
  if (files.length > 0) log.append({ type: 'originals', files });
  const evidence = files.length > 0 ? log.evidence() : earlier;

  const runs = await runUntilStarted(context, machine, evidence.runs.baseline, async (left) => [
    ...(await runAfterwards(context, left, evidence)),
    ...(await runBroken(context, left, evidence)),
  ]);
  for (const [purpose, run] of runs) recordRun(log, purpose, run);
  await checkFairness(context, log.evidence());
}
