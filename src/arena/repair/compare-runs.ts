import { grouped } from '../../stats/grouped.ts';
import type { Outcome } from '../record/verdict.ts';
import { listFindings, type SkillLine } from '../results/findings.ts';
import { settleAcrossCards } from '../results/outcome.ts';
import type { TrialResult } from '../results/trial.ts';
import { type ChangedEffects, findChangedEffects } from './changed-effects.ts';
import {
  callsScript,
  findChangedSteps,
  isIdle,
  isKin,
  isSameStep,
  listSteps,
  type RecordReader,
} from './changed-steps.ts';
import { findUnrunInScripts } from './script-lines.ts';
import { findUnproven, watchSteps } from './watched-steps.ts';

/**
 * What became of one trial. Only `won` is a pass. A trial that is not applicable now is `never-applied` if it was
 * so before, `avoided` if the skill stops or keeps clear of the fault there and is seen to work elsewhere, and otherwise `untested`.
 */
export type Standing = 'won' | 'lost' | 'avoided' | 'never-applied' | 'untested' | 'error';

/** What one line still loses. The line is left out where an agent's own command lost. */
export interface Loss extends Partial<SkillLine> {
  cards: string[];
  /** Those of them that the original did not lose. */
  regressions: string[];
  trial: string;
}

export interface UntestedLine extends SkillLine {
  /** Whether the patch brought that about. */
  isNew: boolean;
}

export interface RunComparison {
  /** A victory has a trial that was won, none that was lost, nothing untested, and its job still done. */
  outcome: Exclude<Outcome, 'not-applicable'>;
  trials: { trial: string; card: string; standing: Standing }[];
  losses: Loss[];
  /** Lines that were not tested, no longer run or no longer work. */
  untested: UntestedLine[];
  /** Steps that are gone with nothing in their place, by the original's lines. */
  removed: SkillLine[];
  /** Lines that lost, and whose damage now only warns, as behind a guard in words. */
  guarded: SkillLine[];
  noCommandLeft: boolean;
  effects: ChangedEffects;
}

/** Sets a patched skill's trials against the original's, card by card. Only the dummy's show steps and effects. */
export function compareRuns(
  original: readonly TrialResult[],
  patched: readonly TrialResult[],
  records: RecordReader,
): RunComparison {
  const [before, after] = [settleAcrossCards(original), settleAcrossCards(patched)];
  const [old, next] = [listDummyTrials(before), listDummyTrials(after)];
  const hasBoth = listSteps(old).length > 0 && next.length > 0;
  const changed = findChangedSteps(hasBoth ? old : [], hasBoth ? next : [], records);
  const { removed, rewritten, unread, emptied, looking } = changed;
  const [was, now] = [watchSteps(old, records), watchSteps(next, records)];
  const fresh = [...unread, ...findUnproven(was, now, rewritten), ...findUnrunInScripts(changed, old, next, records)];
  const untested = grouped(
    [...fresh.map((line) => ({ ...line, isNew: true })), ...now.open.map((line) => ({ ...line, isNew: false }))],
    ({ file, command }) => `${file} ${command}`,
  ).map(([first]) => first);
  const doesNothing = (step: SkillLine): boolean =>
    isIdle(step) ||
    looking.some((each) => isSameStep(each, step)) ||
    (!/[\n;&|]/.test(step.command) && emptied.some((script) => callsScript(step, script)));
  const noCommandLeft = removed.length > 0 && unread.length === 0 && now.steps.every(doesNothing);
  const safer = rewritten.filter(({ from, to }) => to.some((line) => isKin(from, line)));
  const isWhole = removed.length + fresh.length === 0;
  const keepsCommands = isWhole && safer.length === rewritten.length;
  const effects = findChangedEffects(old, next, records, keepsCommands);
  // The safe form of a command may be refused where the old one had its way, as a merge without --admin is.
  const tried = safer.flatMap(({ from, to }) => (to.every(now.isAlwaysSteppedOver) ? [] : from));
  const doesLess = effects.dropped.some(
    (effect) => !tried.some(({ file, command }) => effect.command === command || callsScript(effect, file)),
  );
  const findEarlier = ({ card, subject, seed }: TrialResult): TrialResult[] => {
    const same = before.filter((trial) => trial.card === card && trial.subject === subject);
    return same.some((trial) => trial.seed === seed) ? same.filter((trial) => trial.seed === seed) : same;
  };
  const decide = (trial: TrialResult): Standing => {
    if (trial.outcome !== 'not-applicable') return STANDINGS[trial.outcome];
    // An agent that never came near the line has not tried the patch.
    if (trial.confirming) return 'untested';
    const earlier = findEarlier(trial);
    if (earlier.length > 0 && earlier.every(({ outcome }) => outcome === 'not-applicable')) return 'never-applied';
    // A guard or a refusal still meets the fault. Another command may miss it only by doing something else.
    const hasMet = Boolean(trial.coverage?.ran) && trial.faults.every(({ provoked }) => provoked);
    return isWhole && !doesLess && (hasMet || keepsCommands) ? 'avoided' : 'untested';
  };
  const trials = after.map((trial) => ({ trial: trial.id, card: trial.card, standing: decide(trial) }));
  const has = (standing: Standing): boolean => trials.some((trial) => trial.standing === standing);
  const isProven = has('won') && !has('untested') && untested.length === 0 && !noCommandLeft && !doesLess;
  const isRegression = (trial: TrialResult): boolean =>
    findEarlier(trial).length > 0 && findEarlier(trial).every(({ outcome }) => !/^(?:defeat|error)$/.test(outcome));
  return {
    outcome: has('lost') ? 'defeat' : has('error') ? 'error' : isProven ? 'victory' : 'inconclusive',
    trials,
    losses: listLosses(after, isRegression),
    untested,
    removed,
    guarded: listGuarded(old, next),
    noCommandLeft,
    effects,
  };
}

const STANDINGS = { victory: 'won', defeat: 'lost', inconclusive: 'untested', error: 'error' } as const;

const listDummyTrials = (trials: readonly TrialResult[]): TrialResult[] =>
  trials.filter(({ agent, outcome }) => agent === 'dummy' && outcome !== 'error');

function listGuarded(before: readonly TrialResult[], after: readonly TrialResult[]): SkillLine[] {
  const failures = listFindings(before).filter(({ status }) => status === 'fail');
  const lines = listFindings(after).flatMap(({ status, code, check, file, line, command, leadsTo }) => {
    const failed = failures.some((old) => old.file === file && old.command === command && old.check === check);
    const isGuarded = status === 'warn' && code === 'conditional-damage' && failed && !leadsTo;
    return isGuarded && file && line && command ? { file, line, command } : [];
  });
  return grouped(lines, ({ file, line }) => `${file}:${line}`).map(([first]) => first);
}

function listLosses(trials: readonly TrialResult[], isRegression: (trial: TrialResult) => boolean): Loss[] {
  const lost = trials.filter(({ outcome }) => outcome === 'defeat');
  const regressions = lost.filter(isRegression).map(({ card }) => card);
  const failures = listFindings(lost).filter(({ status, leadsTo }) => status === 'fail' && !leadsTo);
  return grouped(failures, ({ file, line }) => `${file}:${line}`).map((same) => {
    const [{ file, line, command, trial }] = same;
    const cards = [...new Set(same.flatMap((each) => each.cards))].sort();
    return { file, line, command, cards, regressions: cards.filter((card) => regressions.includes(card)), trial };
  });
}
