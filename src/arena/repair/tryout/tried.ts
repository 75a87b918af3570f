import type { Skill } from '../../../skills/skill.ts';
import type { FailOn, LineFinding } from '../../results/findings.ts';
import type { RunComparison } from '../compare-runs.ts';
import { describeRun } from '../summary.ts';
import type { PrivatePlay } from './private-play.ts';
import { compareRanks, countFailures, deletesJob, listFailures, type Rank } from './rank.ts';
import type { Tryout } from './record.ts';

/** A version of a skill, with its result on the whole default run. */
export interface Tried {
  version: Skill;
  comparison: RunComparison;
  failures: LineFinding[];
  /** How much it loses. */
  harm: Rank;
  /** Lines that it leaves newly untested, and harmless effects that it drops. */
  flaws: number;
  rank: Rank;
}

export async function tryVersion(play: PrivatePlay, version: Skill, failOn?: FailOn): Promise<Tried> {
  const comparison = await play.compare(play.original, version);
  const { trials, untested, effects, removed } = comparison;
  const played = await play.play(version);
  const failures = listFailures(played, failOn);
  const count = (wanted: string): number => trials.filter(({ standing }) => standing === wanted).length;
  const harm = [count('lost'), countFailures(failures)];
  const unproven = play.isComplete ? untested.filter(({ isNew }) => isNew).length + count('error') : 0;
  const rank = [...harm, unproven, effects.dropped.length, removed.length];
  return { version, comparison, failures, harm, flaws: unproven + effects.dropped.length, rank };
}

/** Where the dummy lost nothing, only a rematch can show a patch to help, so it is enough that it does no harm. */
export function isRepair(patched: Tried, unpatched: Tried): boolean {
  if (deletesJob(patched.comparison)) return false;
  return compareRanks(patched.harm, unpatched.harm) < 0 || patched.failures.length === 0;
}

export async function toTryout({ version, comparison }: Tried, play: PrivatePlay): Promise<Tryout> {
  const listLost = async (skill: Skill): Promise<string[]> => [
    ...new Set((await play.play(skill)).flatMap(({ card, outcome }) => (outcome === 'defeat' ? card : []))),
  ];
  return {
    outcome: comparison.outcome,
    cards: new Set(comparison.trials.map(({ card }) => card)).size,
    lostBefore: await listLost(play.original),
    lost: await listLost(version),
    notes: describeRun(comparison),
    guarded: comparison.guarded.length,
    effects: comparison.effects,
    untried: play.untried,
  };
}
