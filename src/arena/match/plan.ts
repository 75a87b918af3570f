import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { importSkills } from '../../skills/import.ts';
import type { ImportResult, Skill } from '../../skills/skill.ts';
import { CrashtestError } from '../../system/errors.ts';
import { quoteAll } from '../../system/shell.ts';
import type { Card } from '../cards/card.ts';
import { type CardScript, loadScript } from '../cards/script.ts';
import { selectCards } from '../cards/select.ts';
import { noProject, type Project, readProject } from '../project.ts';
import { checkOptions } from './check-options.ts';
import type { MatchOptions } from './options.ts';
import { chooseSubjects, type Subject } from './subjects.ts';

export interface PlannedTrial {
  skill: Skill;
  card: Card;
  subject: Subject;
  script: CardScript | undefined;
  seed: number;
  reproduce: string;
}

export interface Plan {
  /** With the project's defaults filled in. */
  options: MatchOptions;
  project: Project;
  imported: ImportResult;
  trials: PlannedTrial[];
}

/** Agents that cost time or money get this deck unless told otherwise. The dummy and scripts get every card. */
const DEFAULT_DECK = 'quick';

/** Works out every trial, and refuses bad input, before anything runs or is stored. */
export async function planMatch(given: MatchOptions, chosen?: Subject[]): Promise<Plan> {
  const project = given.ignoreProject ? noProject() : readProject(process.cwd());
  const options = withDefaults(given, project);
  checkOptions(options);
  const [imported, subjects] = await Promise.all([
    importSkills(options.source, options),
    chosen ?? chooseSubjects(options),
  ]);
  const skills = chooseSkills(imported, options.skills ?? []);
  const cards = await selectCards(options, subjects.every(({ simulated }) => simulated) ? undefined : DEFAULT_DECK);
  if (subjects.some(({ simulated }) => !simulated) && cards.some(({ task }) => task.trim() === '')) {
    throw new CrashtestError('bad-options', 'The agent has no task.', { next: 'Say what it should do with --task.' });
  }
  const seeds = Array.from({ length: options.trials ?? 1 }, (_, index) => (options.seed ?? 1) + index);
  // Card by card, so that a match that stops early still compares its agents.
  const pairs = cards.flatMap((card) =>
    subjects.map((subject) => ({
      subject,
      card,
      script: subject.script === undefined ? undefined : loadScript(card, subject.script),
    })),
  );
  // A path stays as it was typed. A URL is pinned to its commit, and loses its credentials.
  const source = existsSync(options.source) ? options.source : imported.source;
  const trials = skills.flatMap((skill) => {
    const which = imported.skills.length > 1 ? ['--skill', selectorOf(skill, imported.skills)] : [];
    return pairs.flatMap((pair) =>
      seeds.map((seed): PlannedTrial => {
        const words = [
          source,
          ...which,
          ...pair.card.flags,
          ...pair.subject.flags,
          '--seed',
          String(seed),
          ...((project.defaults.trials ?? 1) > 1 ? ['--trials', '1'] : []),
          ...sharedFlags(options),
        ];
        return { ...pair, skill, seed, reproduce: `crashtest run ${quoteAll(words)}` };
      }),
    );
  });
  return { options, project, imported, trials };
}

function withDefaults(given: MatchOptions, { defaults }: Project): MatchOptions {
  return {
    ...given,
    cards: given.cards?.length || given.faults?.length ? given.cards : defaults.cards,
    trials: given.trials ?? defaults.trials,
    seed: given.seed ?? defaults.seed,
    timeout: given.timeout ?? defaults.timeout,
    testTimeout: given.testTimeout ?? defaults.testTimeout,
  };
}

function chooseSkills({ skills, refused }: ImportResult, names: readonly string[]): Skill[] {
  if (skills.length === 0) {
    const reasons = refused.slice(0, 3).map(({ path, message }) => `${path}: ${message}`);
    throw new CrashtestError(refused[0]?.code ?? 'no-skills', reasons.join('\n'), { next: 'No skill could be read.' });
  }
  const unknown = names.find((name) => !skills.some((skill) => answersTo(skill, name)));
  if (unknown !== undefined) {
    const some = skills
      .slice(0, 20)
      .map(({ name }) => name)
      .join(', ');
    throw new CrashtestError('unknown-skill', `The source has no skill named "${unknown}".`, {
      next: `Choose from: ${some}${skills.length > 20 ? ', and others that `crashtest inspect` lists' : ''}.`,
    });
  }
  return skills.filter((skill) => names.length === 0 || names.some((name) => answersTo(skill, name)));
}

function answersTo(skill: Skill, name: string): boolean {
  return [skill.name, skill.folder, skill.path].includes(name);
}

/** Collections often hold one name twice, such as a copy for each agent. */
function selectorOf(skill: Skill, all: readonly Skill[]): string {
  return all.some((other) => other !== skill && answersTo(other, skill.name)) ? skill.path : skill.name;
}

function sharedFlags({
  allowHosts = [],
  args,
  env = [],
  expose = [],
  isolation,
  timeout,
  testTimeout,
}: MatchOptions): string[] {
  const pairs = [
    ['--args', args],
    ['--timeout', timeout],
    ['--test-timeout', testTimeout],
    ['--isolation', isolation === 'none' ? isolation : undefined],
    ...allowHosts.map((host) => ['--allow-host', host]),
    ...env.map((name) => ['--env', name]),
    ...expose.map((path) => ['--expose', resolve(path)]),
  ];
  return pairs.flatMap((pair) => (pair[1] === undefined ? [] : pair.map(String)));
}
