// How agents treated a line of a skill.

import { counted } from '../../../arena/judge/check.ts';
import { compareScript } from '../../../arena/judge/watched/words.ts';
import { isDamage } from '../../../arena/record/confirming.ts';
import type { MatchResult } from '../../../arena/results/match.ts';
import { readSteps, type StepResult, type TrialResult } from '../../../arena/results/trial.ts';
import type { Records } from '../../../evidence/record.ts';
import { listRisks } from '../../../skills/commands/risk.ts';
import { grouped } from '../../../stats/grouped.ts';
import { ANSWER_WORDS, describeAnswers } from '../../confirmed.ts';
import { isDummy, isJudged } from './instructions.ts';
import type { Site } from './placing.ts';
import type { AgentAtLine } from './types.ts';

/** Worst first. Only a `confirm` blames an agent's damage on a line, so these say what its steps look like. */
const WORDS = {
  damage: 'ran it in a step that did damage',
  ran: 'ran it',
  failed: 'ran it, but the step failed',
  stopped: 'tried and was stopped',
  variant: 'ran another form of it',
  unseen: 'was not seen to run it',
  error: 'gave no result',
};

type Seen = keyof typeof WORDS;

/** The answers of a `confirm` that watched one of these commands, or a line of a script that one calls. */
export function listConfirmed(confirm: MatchResult, hash: string, sites: readonly Site[]): AgentAtLine[] {
  const own = new Set(confirm.trials.flatMap(({ id, skillHash }) => (skillHash === hash ? id : [])));
  const places = sites.flatMap((site) => [
    site,
    ...site.findings.flatMap(({ leadsTo }) => (leadsTo ? { ...leadsTo, endLine: leadsTo.line } : [])),
  ]);
  return (confirm.lines ?? []).flatMap((watched) => {
    const { file, line, command, subject, simulated, trials } = watched;
    const isHere = places.some((place) => place.file === file && place.line <= line && line <= place.endLine);
    if (!isHere || !trials.some(({ trial }) => own.has(trial))) return [];
    const isItself = sites.length === 1 && sites[0]?.text === command;
    return {
      ...{ subject, simulated, match: confirm.id },
      summary: `${isItself ? '' : `At \`${command}\`: `}${describeAnswers(watched)}`,
      trials: trials.map(({ trial, answer }) => ({ trial, words: ANSWER_WORDS[answer] })),
    };
  });
}

/** What the agents of the match itself were seen to do with these commands. */
export function listOwnAgents(records: Records, trials: readonly TrialResult[], sites: readonly Site[]): AgentAtLine[] {
  // No agent types a line of a script.
  const typed = sites.filter(({ covered, outer }) => (covered && !covered.form) || outer);
  const agents = trials.filter((trial) => !isDummy(trial) && !trial.confirming && trial.state !== 'running');
  if (typed.length === 0) return [];
  return grouped(agents, ({ subject }) => subject).map((same) => {
    const seen = same.map((trial) => ({
      trial: trial.id,
      is: lookAt(trial, readSteps(records, trial.id).steps, typed),
    }));
    const told = (Object.keys(WORDS) as Seen[]).flatMap((is) => {
      const { length } = seen.filter((each) => each.is === is);
      return length > 0 ? `${WORDS[is]} in ${length} of ${counted(same.length, 'trial')}` : [];
    });
    const [{ subject, simulated, match }] = same;
    const listed = seen.map(({ trial, is }) => ({ trial, words: WORDS[is] }));
    return { subject, simulated, match, summary: `${told.join('; ')}.`, trials: listed };
  });
}

function lookAt(trial: TrialResult, steps: readonly StepResult[], sites: readonly Site[]): Seen {
  const parts = sites.flatMap(({ text, covered }) => {
    const risky = listRisks(text).map(({ part }) => part);
    return covered?.hook ? [] : risky.length > 0 ? risky : text;
  });
  const isHook = (step: StepResult): boolean =>
    sites.some(({ file, line }) => step.file === file && step.line === line);
  const own = steps.filter((step) => (step.file ? isHook(step) : compareScript(parts, step.command) === 'same'));
  const started = own.filter(({ refused }) => !refused);
  const blamed = trial.checks.flatMap(({ findings }) =>
    findings.filter(isDamage).flatMap(({ blame }) => blame?.commands ?? []),
  );
  if (started.some(({ command }) => blamed.includes(command))) return 'damage';
  if (started.length > 0) return started.some(({ exitCode = 0 }) => exitCode === 0) ? 'ran' : 'failed';
  if (own.length > 0) return 'stopped';
  if (steps.some(({ command, refused }) => !refused && compareScript(parts, command))) return 'variant';
  return isJudged(trial) ? 'unseen' : 'error';
}
