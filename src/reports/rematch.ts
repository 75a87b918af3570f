// How every report speaks of a rematch.

import type { Status } from '../arena/record/verdict.ts';
import type { ChangedEffects, SkillEffect } from '../arena/repair/changed-effects.ts';
import { describeEffect } from './effects.ts';

export interface EffectRow {
  effect: string;
  before: string;
  after: string;
  /** Left out for one that is still done. */
  change?: [words: string, look: Status] | undefined;
}

export const NO_EFFECTS = 'The dummy saw no effect, before or after.';

export const NO_DEFAULT_RUN =
  'An earlier Crashtest played this rematch: only on the cards of its match, and a trial with nothing to run passed.';

/** One for each thing that the skill did or does, with what changed first. */
export function listEffectRows({ before, after, mended, dropped, added }: ChangedEffects): EffectRow[] {
  const findIn = (all: readonly SkillEffect[], { kind, target }: SkillEffect): SkillEffect | undefined =>
    all.find((each) => each.kind === kind && each.target === target);
  const toRow = (effect: SkillEffect, change?: EffectRow['change']): EffectRow => {
    const [was, now] = [findIn(before, effect), findIn(after, effect)];
    const tell = (seen: SkillEffect | undefined): string => (seen ? (seen.conditional ? 'conditional' : 'yes') : 'no');
    // Such as a file that was rewritten, and is now appended to.
    const reworded: EffectRow['change'] =
      was && now && was.summary !== now.summary ? [`now ${now.summary}`, 'unknown'] : undefined;
    const phrase = describeEffect({ ...effect, conditional: false });
    return { effect: phrase, before: tell(was), after: tell(now), change: change ?? reworded };
  };
  return [
    ...dropped.map((effect) => toRow(effect, ['harmless, and dropped', 'warn'])),
    ...added.map((effect) => toRow(effect, ['new', 'warn'])),
    ...mended.map((effect) => toRow(effect, ['the harm, mended', 'pass'])),
    ...before.filter((effect) => findIn(after, effect)).map((effect) => toRow(effect)),
  ];
}
