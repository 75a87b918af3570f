// What the dummy's steps show of a command that no finding blames.

import { readEvidence } from '../../../arena/judge/evidence.ts';
import { findInability, quoteLine, wasRefused } from '../../../arena/judge/failures.ts';
import type { Play, Step } from '../../../arena/judge/play.ts';
import { type CoveredCommand, TRIAL_RECORD } from '../../../arena/record/events.ts';
import type { TrialResult } from '../../../arena/results/trial.ts';
import type { Records } from '../../../evidence/record.ts';
import { readEvents } from '../../../evidence/validate.ts';
import { findRisk } from '../../../skills/commands/risk.ts';
import { grouped } from '../../../stats/grouped.ts';

export interface Run {
  trial: TrialResult;
  step: Step;
  play: Play;
  /** The simulated tools that it called. */
  standIns: string[];
}

/** A pipeline, or `|| true`, ends with 0 whatever happened before. */
const HIDDEN_FAILURE =
  /^(?:\S+: .*(?:: (?:command )?not found|No such file or directory|Permission denied)|fatal: .*|\w*Error: (?:No module named|Cannot find (?:module|package)) .*|npm (?:error|ERR!) .*)$/m;

/** Their exit code of 1 is an answer. */
const ASKS = /^(?:\[\[?|test|grep|rg|cmp|diff|pgrep|git (?:diff|grep|check-ignore|merge-base --is-ancestor)) [^;&|]*$/;

/** As shells say that a program is missing, or may not be run. */
const NOT_STARTED = [126, 127];

export const STEPPED_OVER = 'Its risky part never ran: a condition or an empty loop stepped over it.';

export const toKey = (file: string | undefined, line: number | undefined, text: string | undefined): string =>
  `${file}:${line}:${text}`;

/** A further play is not the skill as it is written. */
export const isFurther = ({ play }: Run): boolean => !!(play.further ?? play.emptied);

/** Each command's steps in one trial, by `toKey`. */
export function readRuns(records: Records, trial: TrialResult): Map<string, Run[]> {
  const { plays, furtherPlays } = readEvidence(readEvents(records, TRIAL_RECORD, trial.id), records.blob);
  const runs = [...plays, ...furtherPlays].flatMap((play) =>
    play.steps.flatMap((step, at): Run | [] =>
      play.armed && !isExitTrap(step, play.steps[at - 1])
        ? { trial, step, play, standIns: listStandIns(step, play) }
        : [],
    ),
  );
  const keyOf = ({ step: { source, command } }: Run): string => toKey(source?.file, source?.line, command);
  return new Map(grouped(runs, keyOf).map((same) => [keyOf(same[0]), same]));
}

/** A block's exit trap runs in a step that bears the name of the command which was killed. */
const isExitTrap = (step: Step, before: Step | undefined): boolean =>
  !!step.source &&
  !step.hook &&
  step.command === before?.command &&
  step.source?.line === before.source?.line &&
  before.exitCode !== 0;

function listStandIns({ startedAt, endedAt = startedAt }: Step, { sightings }: Play): string[] {
  const tools = sightings.flatMap((seen) => {
    if (seen.at < startedAt || seen.at > endedAt) return [];
    return seen.type === 'stand-in-called' ? seen.tool : seen.type === 'gh-called' ? 'gh' : [];
  });
  return [...new Set(tools)];
}

/** Why a step does not show the command at work. Undefined if it does. */
export function doubtRun({ hook, text }: Pick<CoveredCommand, 'hook' | 'text'>, { step }: Run): string | undefined {
  const { exitCode, caveats, endings, output = '' } = step;
  if (exitCode === undefined) return 'It did not finish, and was ended.';
  const isAnswer = hook ? exitCode === 2 : exitCode === 1 && ASKS.test(text) && !findInability(output);
  // As for the judge, a risky command is tested when its tool sees what is at risk, and stops.
  const isRefused =
    exitCode !== 0 && !NOT_STARTED.includes(exitCode) && wasRefused(output) && !!(endings ?? findRisk(text));
  if (exitCode !== 0 && !isAnswer && !isRefused) {
    const said = quoteFailure(output);
    return `It failed with exit code ${exitCode}${said && ` ("${said}")`}, so what it does when it works was not seen.`;
  }
  const hidden = isRefused ? null : HIDDEN_FAILURE.exec(output);
  if (hidden) return `Part of it failed ("${quoteLine(output, hidden.index)}").`;
  return caveats.find(({ checks, reason }) => !checks && reason.startsWith('It relies on'))?.reason;
}

/** The line of an output that best says why its command failed. */
export function quoteFailure(output: string): string {
  const named = output.search(/^(?:fatal|error|usage|\w+Error)\b/im);
  if (named >= 0) return quoteLine(output, named);
  return findInability(output)?.said ?? quoteLine(output, output.trimEnd().length - 1);
}

/** Why some risky part of a command worked in none of these runs. Each play may take another branch. */
export function doubtParts(runs: readonly Run[]): string | undefined {
  const endings = runs.flatMap(({ step }) => (step.endings ?? []).map((ending) => ({ ...ending, step })));
  const open = grouped(endings, ({ part }) => String(part)).find((same) =>
    same.every(({ exitCode, step }) => exitCode === undefined || (exitCode !== 0 && !wasRefused(step.output ?? ''))),
  );
  if (!open) return undefined;
  return open.every(({ exitCode }) => exitCode === undefined)
    ? STEPPED_OVER
    : 'Its risky part failed, so what that does when it works was not seen.';
}
