import { hashJson } from '../../evidence/hashing.ts';
import type { Store } from '../../evidence/store.ts';
import { CrashtestError } from '../../system/errors.ts';
import { addMentions } from '../match/mentions.ts';
import type { Plan } from '../match/plan.ts';
import { readTrial, type TrialResult } from '../results/trial.ts';
import type { TrialSpec } from '../trial/spec.ts';
import {
  findFirstDefeat,
  joinPlans,
  planAgain,
  planDefaultRun,
  type ReplaySettings,
  toTrialKey,
  type Versions,
} from './default-run.ts';
import { loadSkill } from './defeats.ts';
import { type RematchPlanned, type RepairOpened, ROUNDS, type Round } from './record.ts';

export type RematchSettings = ReplaySettings & {
  /** How many seeds each lost card gets that it never met. Default 3. */
  fresh?: number | undefined;
};

/** Its trials are those of every round. */
export interface RematchPlan extends Required<Pick<RematchPlanned, 'fresh' | 'before' | 'notReplayed'>> {
  plan: Plan;
}

const FRESH_SEEDS = 3;

export const listRound = ({ trials }: Plan, round: Round): TrialSpec[] =>
  trials.filter(({ rematch }) => rematch?.round === round);

/** Plans every round with the flags of the first match. With an `earlier` plan, it gives the same trials again. */
export async function planRematch(
  store: Store,
  { lost, won }: RepairOpened,
  versions: Versions,
  patchHash: string,
  { fresh: wanted = FRESH_SEEDS, ...settings }: RematchSettings,
  earlier?: RematchPlanned,
): Promise<RematchPlan> {
  const fresh = earlier?.fresh ?? wanted;
  const assign = (plan: Plan, round: Round, of: string): Plan => ({
    ...plan,
    trials: plan.trials.map((trial) => ({ ...trial, rematch: { of, round, patchHash } })),
  });
  // Drawn from the patch, so that whoever wrote it can't have seen them.
  const seeds = { seed: 1_000_000 + Number.parseInt(patchHash.slice(0, 5), 16), trials: fresh };
  const plans: Plan[] = [];
  for (const { id } of lost) {
    const same = await planAgain(store, id, versions, settings);
    refuseChangedCard(same, readTrial(store, id));
    plans.push(assign(same, 'same', id), assign(await planAgain(store, id, versions, settings, seeds), 'fresh', id));
  }
  for (const { id } of won) plans.push(assign(await planAgain(store, id, versions, settings), 'regression', id));

  // Applying a second patch writes the first too, so together they are set against the skill as it first was.
  const defeat = findFirstDefeat(store, lost[0]?.id ?? '');
  const first = defeat === lost[0]?.id ? versions.original : await loadSkill(store, defeat);
  const patched = await planDefaultRun(store, defeat, versions, settings);
  const unpatched = await planDefaultRun(store, defeat, { skill: first, original: first }, settings);
  const known = earlier?.before?.map(({ id }) => readTrial(store, id)) ?? patched.known;
  const omit = (plan: Plan, others: readonly (TrialResult | TrialSpec)[]): Plan => {
    const keys = others.map(toTrialKey);
    return { ...plan, trials: plan.trials.filter((trial) => !keys.includes(toTrialKey(trial))) };
  };
  const replayed = plans.flatMap(({ trials }) => trials);
  const whole = joinPlans([
    ...(plans as [Plan, ...Plan[]]),
    assign(omit(unpatched.plan, known), 'original', defeat),
    assign(omit(patched.plan, replayed), 'default', defeat),
  ]);
  const trials = ROUNDS.flatMap((round) =>
    listRound(whole, round).map((trial, slot) => ({ ...addMentions(trial, first), unpatched: first, place: { slot } })),
  );
  const isReplayed = ({ card, subject }: TrialResult): boolean =>
    trials.some((trial) => trial.card.id === card && trial.player.label === subject);
  const unplayed = patched.played.filter((trial) => trial.outcome === 'defeat' && !isReplayed(trial));
  return {
    // The dummy plays every card anyway.
    plan: { ...whole, settings: { ...whole.settings, skipRescues: true }, trials },
    fresh,
    before: known.map(({ id, head }) => ({ id, head })),
    notReplayed: [...new Set(unplayed.map(({ card, subject }) => `${card} (${subject})`))],
  };
}

/** The event for a plan whose trials can all be played here. */
export function describePlan(plan: Plan, { fresh, before, notReplayed }: RematchPlan): RematchPlanned {
  const counts = ROUNDS.map((round) => [round, listRound(plan, round).length]);
  return {
    type: 'rematch-planned',
    trials: Object.fromEntries(counts),
    hash: hashJson(plan.trials.map((trial) => [trial.rematch?.round, trial.place?.slot, toTrialKey(trial)])),
    paid: plan.trials.some(({ player }) => !player.simulated),
    ...{ fresh, before, notReplayed },
  };
}

function refuseChangedCard({ trials }: Plan, { card, cardHash, reproduce }: TrialResult): void {
  if (trials[0]?.card.hash === cardHash) return;
  throw new CrashtestError(
    'card-changed',
    `The card or repository of ${card} has changed since the defeat, so nothing was played.`,
    { next: `Put it back as it was, or run it again and repair that: ${reproduce}` },
  );
}
