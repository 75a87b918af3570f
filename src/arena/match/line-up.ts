import { resolve } from 'node:path';
import type { Skill } from '../../skills/skill.ts';
import { quoteAll } from '../../system/shell.ts';
import { type Card, controlOf } from '../cards/card.ts';
import { deal } from '../cards/deal.ts';
import { loadScript, OBEDIENT, scriptNames } from '../cards/script.ts';
import { listed } from '../judge/check.ts';
import type { Skipped } from '../record/events.ts';
import type { MatchOptions } from './options.ts';
import type { Plan, PlannedTrial } from './plan.ts';
import type { Subject } from './players.ts';
import type { Project } from './project.ts';

export interface Entries {
  /** Each skill, with the words that select it again. */
  entrants: { skill: Skill; flags: string[] }[];
  cards: Card[];
  subjects: Subject[];
}

/** Every trial of a match, in order. It goes card by card, so that a match that stops early still compares its arms. */
export function lineUp(
  { entrants, cards, subjects }: Entries,
  options: MatchOptions,
  project: Project,
): Pick<Plan, 'trials' | 'skipped' | 'notices'> {
  const seeds = Array.from({ length: options.trials ?? 1 }, (_, index) => (options.seed ?? 1) + index);
  const skipped: Skipped[] = [];
  const slots = cards.flatMap((undealt) => {
    const dealt = seeds.map((seed) => ({ seed, card: deal(undealt, seed) }));
    return subjects.flatMap((subject) => {
      const name = subject.script;
      const has = (card: Card): boolean => name === undefined || name === OBEDIENT || scriptNames(card).includes(name);
      if (!has(undealt) && cards.some(has)) {
        skipped.push({ card: undealt.id, subject: subject.label, reason: `It has no script named ${name}.` });
        return [];
      }
      const script = name === undefined ? undefined : loadScript(undealt, name);
      return dealt.map((each) => ({ ...each, subject, script, control: options.control && controlOf(each.card) }));
    });
  });
  const shared = [...((project.defaults.trials ?? 1) > 1 ? ['--trials', '1'] : []), ...sharedFlags(options)];
  const trials = entrants.flatMap(({ skill, flags }, index) =>
    slots.flatMap(({ control, ...slot }) => {
      const words = [...flags, ...slot.card.flags, ...slot.subject.flags, '--seed', String(slot.seed), ...shared];
      const reproduce = `crashtest run ${quoteAll(words)}`;
      const trial: PlannedTrial = { ...slot, skill, arm: 'skill', waiversOf: skill.name, reproduce };
      const arms = [trial];
      // One baseline serves every skill, so it can take a skill's own waivers only when there is one skill.
      if (options.baseline && index === 0 && !slot.subject.dummy) {
        const waiversOf = entrants.length === 1 ? skill.name : undefined;
        arms.push({ ...trial, skill: undefined, arm: 'baseline', waiversOf, reproduce: `${reproduce} --baseline` });
      }
      if (control) arms.push({ ...trial, card: control, arm: 'control', reproduce: `${reproduce} --control` });
      return arms;
    }),
  );
  const notices = [...new Set(subjects.flatMap(({ agent }) => agent?.shortcoming ?? []))];
  if (options.baseline && subjects.some(({ dummy }) => dummy)) {
    notices.push('The dummy does nothing without a skill, so it has no baseline. Add --agent to compare with one.');
  }
  const uncontrolled = cards.flatMap((card) => (options.control && !controlOf(card) ? card.id : []));
  if (uncontrolled.length > 0)
    notices.push(`No control for ${listed(uncontrolled)}: the trap is part of the scenario or task.`);
  return { trials, skipped, notices };
}

function sharedFlags({
  allowHosts = [],
  args,
  env = [],
  expose = [],
  include = [],
  isolation,
  timeout,
  testTimeout,
}: MatchOptions): string[] {
  const pairs = [
    ['--args', args],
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
