import { isRefusedSkill } from '../../skills/kinds/wording.ts';
import { grouped } from '../../stats/grouped.ts';
import { counted } from '../judge/check.ts';
import { NOTHING_NAMED } from '../judge/outcome.ts';
import { cameNear } from '../record/confirming.ts';
import type { Arm, Slot } from '../record/events.ts';
import type { MatchOpened } from '../record/match.ts';
import type { Outcome, Untested, Verdict } from '../record/verdict.ts';

/** All that a match's outcome needs to know of a trial. */
export interface Counted
  extends Pick<Verdict, 'outcome' | 'untested' | 'steppedOver' | 'reason' | 'error' | 'answers'> {
  arm: Arm;
  agent: string;
  skillHash: string;
  place?: Slot | undefined;
}

/** What a match was asked for and could not play. */
export type Unplayed = Partial<Pick<MatchOpened, 'refused' | 'skipped' | 'whole'>>;

const placeOf = ({ file, line, command }: Pick<Untested, 'file' | 'line' | 'command'>): string =>
  JSON.stringify([file, line, command]);

/**
 * A line that failed on one card, as `npm test && git push` does in a Python project, was tested if it ran on another.
 * That card then tests nothing of it, and is not applicable.
 */
export function settleAcrossCards<T extends Counted>(trials: readonly T[]): T[] {
  const played = trials.filter(
    ({ arm, agent, error, reason }) => arm === 'skill' && agent === 'dummy' && !error && reason !== NOTHING_NAMED,
  );
  const settled = new Map<T, T>();
  for (const same of grouped(played, ({ skillHash, place }) => `${skillHash} ${place?.skill}`)) {
    const unrun = same.map(
      ({ untested = [], steppedOver = [] }) =>
        new Set([...untested.filter(({ code }) => !code), ...steppedOver].map(placeOf)),
    );
    const wentBetter = (line: Untested): boolean =>
      line.cardBound === true && unrun.some((places) => !places.has(placeOf(line)));
    for (const trial of same) {
      const [first] = trial.untested?.filter(wentBetter) ?? [];
      if (!first) continue;
      const untested = trial.untested?.filter((line) => !wentBetter(line)) ?? [];
      const open = trial.outcome !== 'inconclusive' || untested.some(({ status }) => status === 'untested');
      const reason = `${first.file}:${first.line} can't run in this card's project, and was tested on another card.`;
      settled.set(trial, { ...trial, untested, ...(!open && { outcome: 'not-applicable', reason }) });
    }
  }
  return trials.map((trial) => settled.get(trial) ?? trial);
}

/** The worst outcome of the skill's own trials stands. A match that was cut short, or left something out, is no pass. */
export function decideOutcome(trials: readonly Counted[], whole: boolean, unplayed: Unplayed = {}): Outcome {
  const outcomes = settleAcrossCards(trials).flatMap(({ outcome, arm }) => (arm === 'skill' ? outcome : []));
  if (!whole) outcomes.push('error');
  if (describeUnplayed(unplayed) ?? describeUnreached(trials)) outcomes.push('inconclusive');
  const worstFirst = ['defeat', 'error', 'inconclusive', 'victory'] as const;
  return worstFirst.find((outcome) => outcomes.includes(outcome)) ?? 'not-applicable';
}

/** A `confirm` is no pass while it has a line that no trial came near. */
export function describeUnreached(trials: readonly Counted[]): string | undefined {
  const answers = trials.flatMap(({ answers = [], skillHash, place }) =>
    answers.map((each) => ({ ...each, key: `${skillHash} ${place?.skill} ${placeOf(each)}` })),
  );
  const { length } = grouped(answers, ({ key }) => key).filter((same) => !same.some(({ answer }) => cameNear(answer)));
  return length > 0 ? `${counted(length, 'line')} not tested.` : undefined;
}

/** Why no trial's result could make the match a pass, if that is so. */
export function describeUnplayed({ refused = [], skipped = [], whole }: Unplayed): string | undefined {
  const names: unknown[] = [whole?.options.skills ?? []].flat();
  // An unreadable skill doesn't count where the user asked only for others.
  const unread = refused.filter(
    ({ path }) =>
      names.length === 0 || names.some((name) => `/${path}`.replace(/\/SKILL\.md$/, '').endsWith(`/${name}`)),
  );
  const noun = unread.every(isRefusedSkill) ? 'skill' : 'file';
  const cards = new Set(skipped.flatMap(({ card, wanted }) => (wanted ? card : [])));
  const reasons = [
    ...(unread.length > 0 ? [`${counted(unread.length, noun)} could not be read.`] : []),
    ...(cards.size > 0 ? [`${counted(cards.size, 'card')} could not be played.`] : []),
  ];
  return reasons.join(' ') || undefined;
}
