// A finding names a line, which may have run in many of the dummy's plays.

import { differs } from '../../../arena/judge/play.ts';
import type { LineFinding } from '../../../arena/results/findings.ts';
import type { TrialResult } from '../../../arena/results/trial.ts';
import { markFinding, type Site, sortFindings } from './placing.ts';
import { isFurther, type Run, toKey } from './runs.ts';

/** The step in which the worst finding came about. A script's line has that of its call. */
export function findBlamedRun(
  site: Site,
  trials: readonly TrialResult[],
  runsOf: (trial: TrialResult) => Map<string, Run[]>,
): Run | undefined {
  const [finding] = sortFindings(site);
  const trial = trials.find(({ id }) => id === finding?.trial);
  if (!finding || !trial) return undefined;
  const byCommand = runsOf(trial);
  const { file, line, text } = site.outer ?? site;
  const blames = trial.checks.flatMap(({ findings }) =>
    findings.flatMap(({ blame, message }) => (blame && finding.message.startsWith(message) ? blame : [])),
  );
  const [call = finding] = finding.calledFrom ?? [];
  // A line of a script or function runs in the step that calls it, and an agent's step is in its own words.
  const typed = blames.find((blame) => blame.file === call.file && blame.line === call.line)?.commands[0] ?? text;
  const keys = [toKey(file, line, typed), toKey(call.file, call.line, typed), toKey(undefined, undefined, typed)];
  const runs =
    keys.map((key) => byCommand.get(key)).find(Boolean) ??
    [...byCommand.values()].find(([run]) => run?.step.command === typed) ??
    [];
  if (markFinding(finding) === 'untested') return runs[0];
  return runs.map((run) => ({ run, fit: weighRun(run, finding) })).sort((a, b) => b.fit - a.fit)[0]?.run;
}

/** How well a step fits a finding: it changed the lost file, lies in the right kind of play, and did anything at all. */
function weighRun(run: Run, { lost, message, code }: LineFinding): number {
  const { play, step } = run;
  const { startedAt, endedAt = startedAt } = step;
  const tried = play.conditionalRuns.find((each) => each.startedAt < startedAt && endedAt < (each.endedAt ?? Infinity));
  const { moments } = tried ?? play;
  const [before, after] = [startedAt, endedAt].map((seq) => moments.findLast(({ at }) => at < seq));
  const isLoss = !!lost && !!before && !!after && differs(play, before, after, lost.path);
  // Where an earlier line got there first, only a play without that one shows the damage.
  const isItsPlay = message.includes(' It was tried without ')
    ? play.leftOut.some(({ file, line }) => message.includes(` without ${file}:${line},`))
    : code === 'new-shell'
      ? !!play.emptied
      : !isFurther(run) && !play.cautious;
  const acted = before !== after || play.sightings.some(({ at }) => startedAt < at && at < endedAt);
  return 4 * Number(isLoss) + 2 * Number(isItsPlay) + Number(acted);
}
