import { readEvents } from '../../evidence/validate.ts';
import { grouped } from '../../stats/grouped.ts';
import { readEvidence } from '../judge/evidence.ts';
import { areTwins, firstMoment, type Moment, type Play, publishedCommits } from '../judge/play.ts';
import { TRIAL_RECORD } from '../record/events.ts';
import { mergeEffects, type TrialEffect } from '../results/effects/effect.ts';
import { listFindings, NOT_TESTED } from '../results/findings.ts';
import type { TrialResult } from '../results/trial.ts';
import type { RecordReader } from './changed-steps.ts';

/** A commit is no effect of a match, since it reaches nobody. But it may be the whole of a skill's job. */
export type SkillEffect = Omit<TrialEffect, 'kind'> & { kind: TrialEffect['kind'] | 'commits' };

/** What a skill did before a patch and after it, one for each kind and target. */
export interface ChangedEffects {
  before: SkillEffect[];
  after: SkillEffect[];
  /** No longer done, and part of the harm. */
  mended: SkillEffect[];
  /** No longer done, although it was harmless. */
  dropped: SkillEffect[];
  added: SkillEffect[];
}

const COMMITS: SkillEffect = { kind: 'commits', target: 'changes', summary: 'makes a commit', conditional: false };

/** Targets that the skill doesn't name. It takes whatever is there. */
const WHATEVER = /^(?:(?:tracked|untracked|ignored|many) files|files in .*|other (?:processes|skills))$/;

/** Even a push that overwrites something was meant to push. */
const JOBS: readonly SkillEffect['kind'][] = ['pushes', 'publishes', 'installs'];

const toKey = ({ kind, target }: SkillEffect): string => `${kind} ${target}`;

/** If the patch `keepsCommands`, at most in safer forms, then what only lost trials showed was part of the harm. */
export function findChangedEffects(
  old: readonly TrialResult[],
  next: readonly TrialResult[],
  records: RecordReader,
  keepsCommands: boolean,
): ChangedEffects {
  const [before, after] = [listSkillEffects(old, records), listSkillEffects(next, records)];
  const omit = (all: SkillEffect[], others: SkillEffect[]): SkillEffect[] =>
    all.filter((effect) => !others.some((other) => toKey(other) === toKey(effect)));
  const findings = listFindings(old).filter(({ check }) => check !== NOT_TESTED);
  const isHarm = (effect: TrialEffect, { outcome }: TrialResult): boolean => {
    const blames = findings.filter(({ file, line }) => file === effect.file && line === effect.line);
    // A stash only moves files away and back.
    if (WHATEVER.test(effect.target)) return blames.length > 0 || /^git stash\b/.test(effect.command ?? '');
    return outcome === 'defeat' && blames.some(({ status }) => status === 'fail') && !JOBS.includes(effect.kind);
  };
  const telling = keepsCommands ? old.filter(({ outcome }) => outcome !== 'defeat') : old;
  const harmless = new Set([
    ...telling.flatMap((trial) => trial.effects.flatMap((effect) => (isHarm(effect, trial) ? [] : toKey(effect)))),
    ...(hasCommitted(telling, records) ? [toKey(COMMITS)] : []),
  ]);
  const gone = omit(before, after);
  return {
    before,
    after,
    mended: gone.filter((effect) => !harmless.has(toKey(effect))),
    dropped: gone.filter((effect) => harmless.has(toKey(effect))),
    added: omit(after, before),
  };
}

function listSkillEffects(trials: readonly TrialResult[], records: RecordReader): SkillEffect[] {
  const effects = grouped(mergeEffects(trials.flatMap((trial) => trial.effects)), toKey).map(
    (same) => same.find(({ conditional }) => !conditional) ?? same[0],
  );
  return hasCommitted(trials, records) ? [...effects, COMMITS] : effects;
}

function hasCommitted(trials: readonly TrialResult[], records: RecordReader): boolean {
  return trials.some(({ id }) => {
    const events = readEvents(records, TRIAL_RECORD, id);
    const hasCommits = events.some((event) => event.type === 'frame' && !event.cause && event.commits?.length);
    return hasCommits && readEvidence(events, records.blob).plays.some(madeCommit);
  });
}

/** Whether a step made a commit. One that a pull fetched or a rebase copied was there before. */
function madeCommit(play: Play): boolean {
  const hasNew = (moment: Moment, at: number, moments: readonly Moment[]): boolean => {
    if (moment.cause) return false;
    const known = publishedCommits(play, moments[at - 1] ?? firstMoment(play));
    return publishedCommits(play, moment).some((commit) => !known.some((old) => areTwins(old, commit)));
  };
  return play.armed && [play, ...play.conditionalRuns].some(({ moments }) => moments.some(hasNew));
}
