import { isScrubbed } from '../../evidence/masks.ts';
import { lastOf } from '../../evidence/record.ts';
import type { Store } from '../../evidence/store.ts';
import { readEvents } from '../../evidence/validate.ts';
import type { Skill } from '../../skills/skill.ts';
import { grouped } from '../../stats/grouped.ts';
import { CrashtestError } from '../../system/errors.ts';
import { simpleCommands } from '../../system/simple-commands.ts';
import { parseFlags } from '../match/flags.ts';
import { toGuardFlags } from '../match/guards.ts';
import { addMentions } from '../match/mentions.ts';
import type { MatchOptions } from '../match/options.ts';
import type { Plan, Planner } from '../match/plan.ts';
import { restoreProject } from '../match/project.ts';
import { MATCH_RECORD } from '../record/match.ts';
import { readMatch } from '../results/match.ts';
import { rejudgeRecords } from '../results/todays-rules.ts';
import { readTrial, type TrialResult } from '../results/trial.ts';
import type { TrialSpec } from '../trial/spec.ts';
import { loadGuards } from './guards.ts';
import { findRepairAbove, readOpening } from './results.ts';

export type ReplaySettings = Pick<MatchOptions, 'jobs' | 'maxTokens' | 'retries' | 'keep' | 'signal' | 'onProgress'> & {
  /** `planRun`, which also knows evals. */
  planner: Planner;
};

/** `skill` is played, and meets what the cards would plant for `original` too. They may be the same. */
export interface Versions {
  skill: Skill;
  original: Skill;
}

export interface DefaultRun {
  plan: Plan;
  /** The first match's own results for the plan's trials. The original has yet to play the others. */
  known: TrialResult[];
  /** All of the skill's trials in the first match. */
  played: TrialResult[];
}

/** The same for a trial and for the spec that would play it again. */
export const toTrialKey = (trial: TrialResult | TrialSpec): string =>
  'player' in trial
    ? `${trial.player.label} ${trial.card.id} ${trial.card.hash} ${trial.seed}`
    : `${trial.subject} ${trial.card} ${trial.cardHash} ${trial.seed}`;

/** The defeat that a repair began with. For one of a rematch, that is the first repair's. */
export function findFirstDefeat(store: Store, trial: string): string {
  const earlier = findRepairAbove(store, trial);
  return earlier ? findFirstDefeat(store, readOpening(store, earlier).lost[0]?.id ?? '') : trial;
}

/** The dummy's default run, and the other cards that it played in the match of the `lost` trial, with that one's flags. */
export async function planDefaultRun(
  store: Store,
  lost: string,
  versions: Versions,
  settings: ReplaySettings,
): Promise<DefaultRun> {
  const first = readTrial(store, findFirstDefeat(store, lost));
  const played = readMatch(rejudgeRecords(store), first.match).trials.filter(
    ({ arm, skillHash, place }) =>
      arm === 'skill' && skillHash === first.skillHash && place?.skill === first.place?.skill,
  );
  const seed = Math.min(first.seed, ...played.map((trial) => trial.seed));
  const isDummy = first.agent === 'dummy' || first.confirming !== undefined;
  const choice = { seed, cards: undefined, faults: undefined, ...(!isDummy && FOR_THE_DUMMY) };
  // A confirm's flags for the dummy are those of the match that it confirms.
  const deck = await planAgain(store, first.confirming?.of ?? first.id, versions, settings, choice);
  const own = grouped(
    played.filter(({ agent }) => agent === 'dummy'),
    ({ card, cardHash }) => `${card} ${cardHash}`,
  ).map((same) => same.find(({ outcome }) => outcome === 'defeat') ?? same[0]);
  const dealt = deck.trials.map(toTrialKey);
  const others: Plan[] = [];
  for (const { id } of own.filter((trial) => !dealt.includes(toTrialKey(trial))))
    others.push(await planAgain(store, id, versions, settings));
  const plan = joinPlans([deck, ...others]);
  const trials = grouped(plan.trials, toTrialKey).map(([trial]) => trial);
  const keys = trials.map(toTrialKey);
  const known = played.filter((trial) => trial.outcome !== 'error' && keys.includes(toTrialKey(trial)));
  return { plan: { ...plan, trials }, known, played };
}

/** Takes out what only an agent's match has. Its time limit is for a whole run, and the dummy's for one command. */
const FOR_THE_DUMMY: Partial<MatchOptions> = Object.fromEntries(
  [
    'agents',
    'agentCommand',
    'model',
    'baseUrl',
    'script',
    'timeout',
    'replies',
    'evals',
    'evalIds',
    'grader',
    'graderBaseUrl',
  ].map((name) => [name, undefined]),
);

/** Plans a trial again with the flags, waivers, overrides and guards that it had, whatever their files say now. */
export async function planAgain(
  store: Store,
  id: string,
  { skill, original }: Versions,
  { planner, ...settings }: ReplaySettings,
  changes: Partial<MatchOptions> = {},
): Promise<Plan> {
  const before = readTrial(store, id);
  if (isScrubbed(before.reproduce)) {
    throw new CrashtestError('no-rematch', `A flag of trial ${id} held a secret, which was not stored.`, {
      next: 'Run it again with the secret passed by --env NAME, and repair that.',
    });
  }
  // The line is always `crashtest run <source>` or `crashtest confirm <match>`, and flags.
  const flags = parseFlags(simpleCommands(before.reproduce)[0]?.slice(3) ?? []);
  const confirms = before.confirming?.match;
  const options = { ...flags, ...changes, ...settings, confirms, source: skill.path, home: store.home };
  // Advice has no part in a rematch.
  if (options.evals) Object.assign(options, { grader: 'none', graderBaseUrl: undefined });
  const guards = await loadGuards(store, id);
  const plan = await planner(
    { ...options, with: undefined },
    {
      project: restoreProject(lastOf(readEvents(store, MATCH_RECORD, before.match), 'match-opened')?.project),
      imported: { skills: [skill], refused: [], source: skill.path, localPaths: [] },
    },
  );
  // A confirm may play one card both with a finished change and without.
  const alike = plan.trials.filter(({ job }) => job?.confirming.order === before.confirming?.order);
  const trials = alike.map((trial) => ({
    // A patch can't win by no longer naming what was planted.
    ...addMentions(trial, original),
    guards,
    reproduce: trial.reproduce + toGuardFlags(options.with ?? []),
    place: undefined,
    player: trial.player.name === before.agent ? { ...trial.player, label: before.subject } : trial.player,
  }));
  return { ...plan, whole: undefined, trials };
}

export function joinPlans(plans: readonly [Plan, ...Plan[]]): Plan {
  return {
    ...plans[0],
    secrecy: { hidden: plans.flatMap(({ secrecy }) => secrecy.hidden), private: [] },
    typed: plans.flatMap(({ typed }) => typed),
    trials: plans.flatMap(({ trials }) => trials),
  };
}
