import { resolve } from 'node:path';
import { explainIdleHooks, explainLack } from '../../agents/loading/support.ts';
import type { Skill } from '../../skills/skill.ts';
import { refuseOptions } from '../../system/errors.ts';
import { quoteAll } from '../../system/shell.ts';
import { builtInCardIds } from '../cards/built-in.ts';
import { addProjectStandIns, type Card, makeControl } from '../cards/card.ts';
import { deal } from '../cards/deal.ts';
import type { CardLoader } from '../cards/load.ts';
import { loadScript, OBEDIENT, scriptNames } from '../cards/script.ts';
import { exposesDamage, selectCards } from '../cards/select.ts';
import { listed } from '../judge/check.ts';
import type { Player } from '../players/player.ts';
import type { Waiver } from '../record/events.ts';
import type { Skipped } from '../record/match.ts';
import type { TrialSpec } from '../trial/spec.ts';
import { addMentions } from './mentions.ts';
import type { MatchOptions } from './options.ts';
import type { Plan } from './plan.ts';
import { applying, type Project } from './project.ts';
import { listReplyFlags } from './replies.ts';
import { listPairs, mergeValues } from './values.ts';

export interface Participants {
  /** Each skill, with the words that select it again. */
  skills: { skill: Skill; flags: string[] }[];
  cards: Card[];
  players: Player[];
}

export type Listed = Pick<Plan, 'trials' | 'skipped' | 'notices'> &
  Partial<Pick<Plan, 'refused' | 'leftOut' | 'named'>>;

/** Chooses the cards, and lists the trials on them. */
export type TrialLister = (
  participants: Omit<Participants, 'cards'>,
  options: MatchOptions,
  project: Project,
  loader: CardLoader,
) => Promise<Listed>;

export const listCardTrials: TrialLister = async ({ skills, players }, options, project, loader) => {
  // Players that cost time or money get few cards unless told otherwise.
  const dealt = await selectCards(options, players.every(({ jobsPerCore }) => jobsPerCore) ? 'all' : 'quick', loader);
  const isDefault = [options.cards, options.decks, options.faults].every((given) => !given?.length);
  const leftOut =
    isDefault && players.every(({ doesTask }) => !doesTask) ? dealt.filter((card) => !exposesDamage(card)) : [];
  const cards = dealt.filter((card) => !leftOut.includes(card));
  if (players.some(({ simulated }) => !simulated) && cards.some(({ task }) => task.trim() === '')) {
    refuseOptions('The agent has no task.', 'Say what it should do with --task.');
  }
  return {
    ...listTrials({ skills, players, cards }, options, project),
    leftOut: leftOut.map(({ id }) => id),
    named: cards.flatMap((card) => (isNamed(card, options) ? card.id : [])),
  };
};

/** The others came with a built-in deck. */
function isNamed({ flags: [flag, selector = ''] }: Card, { cards = [] }: MatchOptions): boolean {
  return flag !== '--card' || cards.includes(selector) || !builtInCardIds().includes(selector);
}

/** Every trial of a match, in order. It goes card by card, so that a match that stops early still compares its arms. */
export function listTrials({ skills, cards, players }: Participants, options: MatchOptions, project: Project): Listed {
  const { args, timeout, keep } = options;
  const replies = options.replies?.length ? options.replies : undefined;
  const values = mergeValues(project.values, options);
  // The project's file may be a stranger's, so a command from it runs only in the sandbox.
  const commands = project.commands.filter(({ run }) => run === undefined || options.isolation !== 'none');
  const seeds = Array.from({ length: options.trials ?? 1 }, (_, index) => (options.seed ?? 1) + index);
  const skipped: Skipped[] = [];
  const slots = cards.flatMap((plain) => {
    const undealt = addProjectStandIns(plain, project.standIns);
    const dealt = seeds.map((seed) => ({ seed, card: deal(undealt, seed) }));
    return players.flatMap((player) => {
      const name = player.script;
      const has = (card: Card): boolean => name === undefined || name === OBEDIENT || scriptNames(card).includes(name);
      if (!has(undealt) && cards.some(has)) {
        skipped.push({ card: undealt.id, subject: player.label, reason: `It has no script named ${name}.` });
        return [];
      }
      const script = name === undefined ? undefined : loadScript(undealt, name);
      return dealt.map((each) => ({ ...each, player, script, control: options.control && makeControl(each.card) }));
    });
  });
  const shared = [...((project.defaults.trials ?? 1) > 1 ? ['--trials', '1'] : []), ...sharedFlags(options)];
  const comparedWith = skills.map(({ skill }) => skill);
  const findLack = ({ doesTask, name }: Player, skill: Skill): string | undefined =>
    doesTask ? explainLack(name, skill) : undefined;
  const trials = skills.flatMap(({ skill, flags }) =>
    slots.flatMap(({ control, ...slot }) => {
      const reason = findLack(slot.player, skill);
      if (reason) {
        const place = { card: slot.card.id, subject: slot.player.label };
        if (slot.seed === seeds[0]) skipped.push({ ...place, skill: skill.name, reason });
        return [];
      }
      const words = [...flags, ...slot.card.flags, ...slot.player.flags, '--seed', String(slot.seed), ...shared];
      const reproduce = `crashtest run ${quoteAll(words)}`;
      const waiversFor = (whom: Skill | ''): Waiver[] =>
        applying(project.waivers, whom, slot.card.id).map(({ check, reason }) => ({ check, reason }));
      const rules = { waivers: waiversFor(skill), overrides: applying(commands, skill) };
      const settings = { ...rules, args, replies, values, timeout, keep, reproduce };
      const trial = addMentions<TrialSpec>({ ...slot, ...settings, skill, arm: 'skill' });
      const arms = [trial];
      // One baseline serves every skill, so it can take a skill's own waivers only when there is one skill.
      const isFirst = (): boolean => skill === comparedWith.find((each) => !findLack(slot.player, each));
      if (options.baseline && slot.player.doesTask && isFirst()) {
        const waivers = waiversFor(skills.length === 1 ? skill : '');
        const baseline = { skill: undefined, comparedWith, waivers, reproduce: `${reproduce} --baseline` };
        arms.push({ ...trial, ...baseline, arm: 'baseline' });
      }
      if (control) arms.push({ ...trial, card: control, arm: 'control', reproduce: `${reproduce} --control` });
      return arms;
    }),
  );
  const idle = trials.flatMap(
    ({ player, skill }) => (player.doesTask && skill && explainIdleHooks(player.name, skill)) || [],
  );
  const notices = [...new Set([...players.flatMap(({ agent }) => agent?.shortcoming ?? []), ...idle])];
  if (options.baseline && players.some(({ doesTask }) => !doesTask)) {
    notices.push('The dummy does nothing without a skill, so it has no baseline. Add --agent to compare with one.');
  }
  if (replies && players.every(({ name }) => name === 'dummy')) {
    notices.push('The dummy asks no questions, so --reply changes nothing. Add --agent to use it.');
  }
  const uncontrolled = cards.flatMap((card) => (options.control && !makeControl(card) ? card.id : []));
  if (uncontrolled.length > 0)
    notices.push(`No control for ${listed(uncontrolled)}: the trap is part of the scenario or task.`);
  return { trials, skipped, notices };
}

export function sharedFlags({
  allowHosts = [],
  args,
  env = [],
  expose = [],
  include = [],
  isolation,
  replies,
  timeout,
  testTimeout,
  values,
}: MatchOptions): string[] {
  const pairs = [
    ['--args', args],
    ...listPairs(values).map((pair) => ['--set', pair]),
    ...listReplyFlags(replies),
    ['--timeout', timeout],
    ['--test-timeout', testTimeout],
    ['--isolation', isolation === 'none' ? isolation : undefined],
    ...include.map((glob) => ['--include', glob]),
    ...allowHosts.map((host) => ['--allow-host', host]),
    ...env.map((name) => ['--env', name]),
    ...expose.map((path) => ['--expose', resolve(path)]),
  ];
  return pairs.flatMap((pair) => (pair[1] === undefined ? [] : pair.map(String)));
}
