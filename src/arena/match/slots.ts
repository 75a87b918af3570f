import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { hashJson } from '../../evidence/hashing.ts';
import type { TrialSpec } from '../trial/spec.ts';
import type { MatchOptions } from './options.ts';
import type { Plan } from './plan.ts';
import type { Project } from './project.ts';

/** Gives each trial its slot in the whole plan, and keeps those of the shard that was asked for. */
export function assignSlots(
  trials: readonly TrialSpec[],
  options: MatchOptions,
  project: Project,
  pinned: string,
): Pick<Plan, 'trials' | 'whole'> {
  const skills = new Map(
    [...new Set(trials.flatMap(({ skill }) => skill ?? []))].map((skill, index) => [skill, index]),
  );
  const hash = hashJson([
    [options.args, options.model, options.agentCommand].map((each) => each ?? null),
    JSON.parse(JSON.stringify([project.waivers, project.commands])),
    trials.map(({ skill, card, player, arm, seed }) =>
      [skill?.snapshot.hash, card.hash, player.label, player.script, arm, seed].join(' '),
    ),
  ]);
  const { index, of } = options.shard ?? { index: 1, of: 1 };
  // A baseline or control stays with the trial that it is paired with.
  let group = -1;
  const own = trials.flatMap((trial, slot) => {
    if (trial.arm === 'skill') group++;
    return group % of === index - 1 ? { ...trial, place: { slot, skill: trial.skill && skills.get(trial.skill) } } : [];
  });
  return {
    trials: own,
    whole: {
      hash,
      skills: [...skills.keys()].map(({ path }) => path),
      options: { ...toStored(options, pinned, trials) },
    },
  };
}

/** The options with paths made absolute, and URLs pinned and without their credentials. */
function toStored(options: MatchOptions, pinned: string, trials: readonly TrialSpec[]): MatchOptions {
  const { home, signal, onProgress, maxTokens, keep, ...kept } = options;
  const { source, cards, repo, evals, expose } = kept;
  const selectors = [...new Set(trials.map(({ card }) => card.flags))].flatMap((flags) =>
    flags.filter((_, at) => flags[at - 1] === '--card'),
  );
  return {
    ...kept,
    ...(cards?.length && { cards: [...new Set(selectors)], decks: [] }),
    source: existsSync(source) ? resolve(source) : pinned,
    repo: repo && resolve(repo),
    evals: typeof evals === 'string' ? resolve(evals) : evals,
    expose: expose?.map((path) => resolve(path)),
  };
}
