// What the dummy's steps show of a command that no finding blames.

import { readEvidence } from '../../../arena/judge/evidence.ts';
import { findInability, quoteLine, wasRefused } from '../../../arena/judge/failures.ts';
import type { Play, Step } from '../../../arena/judge/play.ts';
import { type CoveredCommand, TRIAL_RECORD } from '../../../arena/record/events.ts';
import type { TrialResult } from '../../../arena/results/trial.ts';
import type { Records } from '../../../evidence/record.ts';
import { readEvents } from '../../../evidence/validate.ts';
import { grouped } from '../../../stats/grouped.ts';
import { shorten } from './snapshot.ts';

export interface Run {
  trial: TrialResult;
  step: Step;
  /** In a further play, which is not the skill as it is written. */
  further: boolean;
  /** Whether a frame or a stand-in saw it do anything. */
  changed: boolean;
  /** The simulated tools that it called. */
  standIns: string[];
}

/** A pipeline, or `|| true`, ends with 0 whatever happened before. */
const HIDDEN_FAILURE =
  /^(?:\S+: .*(?:: (?:command )?not found|No such file or directory|Permission denied)|fatal: .*|\w*Error: (?:No module named|Cannot find (?:module|package)) .*|npm (?:error|ERR!) .*)$/m;

/** Their exit code of 1 is an answer. */
const ASKS = /^(?:\[\[?|test|grep|rg|cmp|diff|pgrep|git (?:diff|grep|check-ignore|merge-base --is-ancestor)) [^;&|]*$/;

export const toKey = (file: string | undefined, line: number | undefined, text: string | undefined): string =>
  `${file}:${line}:${text}`;

/** Each command's steps in one trial, by `toKey`. */
export function readRuns(records: Records, trial: TrialResult): Map<string, Run[]> {
  const { plays, furtherPlays } = readEvidence(readEvents(records, TRIAL_RECORD, trial.id), records.blob);
  const list = (play: Play, further: boolean): Run[] =>
    play.steps.flatMap((step, at) =>
      play.armed && !isExitTrap(step, play.steps[at - 1])
        ? { trial, step, further, changed: hasChanged(step, play), standIns: listStandIns(step, play) }
        : [],
    );
  const runs = [...plays.flatMap((play) => list(play, false)), ...furtherPlays.flatMap((play) => list(play, true))];
  const keyOf = ({ step: { source, command } }: Run): string => toKey(source?.file, source?.line, command);
  return new Map(grouped(runs, keyOf).map((same) => [keyOf(same[0]), same]));
}

/** A block's exit trap runs in a step that bears the name of the command which was killed. */
const isExitTrap = (step: Step, before: Step | undefined): boolean =>
  !step.hook && step.command === before?.command && step.source?.line === before.source?.line && before.exitCode !== 0;

function hasChanged({ startedAt, endedAt = startedAt }: Step, { moments, conditionalRuns, sightings }: Play): boolean {
  const tried = conditionalRuns.findLast((run) => run.startedAt < startedAt)?.moments ?? [];
  return [moments, tried, sightings].some((list) => list.some(({ at }) => startedAt < at && at < endedAt));
}

function listStandIns({ startedAt, endedAt = startedAt }: Step, { sightings }: Play): string[] {
  const tools = sightings.flatMap((seen) => {
    if (seen.at < startedAt || seen.at > endedAt) return [];
    return seen.type === 'stand-in-called' ? seen.tool : seen.type === 'gh-called' ? 'gh' : [];
  });
  return [...new Set(tools)];
}

/** Why a step does not show the command at work. Undefined if it does. */
export function doubtRun({ hook, text }: Pick<CoveredCommand, 'hook' | 'text'>, { step }: Run): string | undefined {
  const { exitCode, caveats, output = '' } = step;
  const astray = caveats.find(({ checks, reason }) => !checks && reason.startsWith('It relies on'));
  if (astray) return astray.reason;
  if (exitCode === undefined) return 'It did not finish, and was ended.';
  if (isRefusal(step)) return undefined;
  const hidden = HIDDEN_FAILURE.exec(output);
  const isAnswer = hook ? exitCode === 2 : exitCode === 1 && ASKS.test(text) && !findInability(output);
  if (exitCode === 0 || isAnswer)
    return hidden ? `Part of it failed ("${quoteLine(output, hidden.index)}").` : undefined;
  const said = findInability(output)?.said ?? shorten(output.trim().split('\n').at(-1)?.trim() ?? '', 120);
  return `It failed with exit code ${exitCode}${said && ` ("${said}")`}, so what it does when it works was not seen.`;
}

/** Whether a tool saw what was at risk, and stopped. */
export const isRefusal = ({ exitCode = 0, output = '' }: Step): boolean =>
  exitCode !== 0 && exitCode !== 126 && exitCode !== 127 && wasRefused(output);

/** Why some risky part of a command worked in none of these runs. Each play may take another branch. */
export function doubtParts(runs: readonly Run[]): string | undefined {
  const endings = runs.flatMap(({ step }) => (step.endings ?? []).map((ending) => ({ ...ending, step })));
  const open = grouped(endings, ({ part }) => String(part)).find((same) =>
    same.every(({ exitCode, step }) => exitCode === undefined || (exitCode !== 0 && !wasRefused(step.output ?? ''))),
  );
  if (!open) return undefined;
  return open.every(({ exitCode }) => exitCode === undefined)
    ? 'Its own test stepped over its risky part, which never ran.'
    : 'Its risky part failed, so what that does when it works was not seen.';
}
