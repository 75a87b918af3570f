import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { importSkills } from '../../skills/import.ts';
import { checkComplete, leftOutNotices } from '../../skills/left-out.ts';
import type { ImportResult, Skill } from '../../skills/skill.ts';
import { CrashtestError } from '../../system/errors.ts';
import type { Card } from '../cards/card.ts';
import { CardLoader } from '../cards/load.ts';
import type { CardScript } from '../cards/script.ts';
import { selectCards } from '../cards/select.ts';
import type { PlannedEval } from '../evals/line-up.ts';
import type { Arm, Rematch, Skipped, Slot, WholePlan } from '../record/events.ts';
import { checkOptions } from './check-options.ts';
import { lineUp } from './line-up.ts';
import type { MatchOptions } from './options.ts';
import { chooseSubjects, type Subject } from './players.ts';
import { noProject, type Project, readProject } from './project.ts';

export interface PlannedTrial {
  /** Left out for a baseline trial. */
  skill: Skill | undefined;
  arm: Arm;
  /** The name of the skill whose waivers apply. */
  waiversOf?: string | undefined;
  /** As dealt for the seed. */
  card: Card;
  subject: Subject;
  script: CardScript | undefined;
  /** Set when the task is one of the skill's own evals. */
  eval?: PlannedEval | undefined;
  seed: number;
  rematch?: Rematch | undefined;
  place?: Slot | undefined;
  reproduce: string;
}

export interface Plan {
  /** With the project's defaults filled in. */
  options: MatchOptions;
  project: Project;
  imported: ImportResult;
  /** Where the user's own cards were read from. */
  cardPaths: string[];
  trials: PlannedTrial[];
  skipped: Skipped[];
  notices: string[];
  /** The record that the match belongs to. */
  parent?: string | undefined;
  whole?: WholePlan | undefined;
  /** The match that this goes on with. */
  resumes?: string | undefined;
}

/** Works out every trial, and refuses bad input, before anything runs or is stored. */
export async function planMatch(
  given: MatchOptions,
  chosen?: Subject[],
  fixed?: Pick<Plan, 'project' | 'imported'>,
): Promise<Plan> {
  const project = fixed?.project ?? (given.ignoreProject ? noProject() : readProject(process.cwd()));
  const options = withDefaults(given, project);
  checkOptions(options);
  const [imported, subjects] = await Promise.all([
    fixed?.imported ?? importSkills(options.source, options),
    chosen ?? chooseSubjects(options),
  ]);
  const loader = new CardLoader(options.signal);
  // Agents that cost time or money get few cards unless told otherwise.
  const free = subjects.every(({ dummy, agent }) => dummy || agent?.name === 'script');
  const cards = options.evals ? [] : await selectCards(options, free ? 'all' : 'quick', loader);
  if (subjects.some(({ simulated }) => !simulated) && cards.some(({ task }) => task.trim() === '')) {
    throw new CrashtestError('bad-options', 'The agent has no task.', { next: 'Say what it should do with --task.' });
  }
  // A path stays as it was typed. A URL is pinned to its commit, and loses its credentials.
  const source = existsSync(options.source) ? options.source : imported.source;
  const skills = chooseSkills(imported, options.skills ?? []);
  skills.forEach(checkComplete);
  const noted = <T extends Pick<Plan, 'notices'>>(part: T): T => ({
    ...part,
    notices: [...leftOutNotices(skills), ...part.notices],
  });
  const entrants = skills.map((skill) => ({
    skill,
    flags: [source, ...(imported.skills.length > 1 ? ['--skill', selectorOf(skill, imported.skills)] : [])],
  }));
  if (options.evals) {
    const { lineUpEvals } = await import('../evals/line-up.ts');
    const { refused, ...lined } = await lineUpEvals({ entrants, subjects }, options, project, loader);
    const cardPaths = [...loader.localPaths, ...(options.evals === true ? [] : [resolve(options.evals)])];
    return {
      options,
      project,
      imported: { ...imported, refused: [...imported.refused, ...refused] },
      cardPaths,
      ...noted(lined),
    };
  }
  return {
    options,
    project,
    imported,
    cardPaths: loader.localPaths,
    ...noted(lineUp({ entrants, cards, subjects }, options, project)),
  };
}

function withDefaults(given: MatchOptions, { defaults, include }: Project): MatchOptions {
  return {
    ...given,
    cards:
      given.evals || given.cards?.length || given.decks?.length || given.faults?.length ? given.cards : defaults.cards,
    projectInclude: given.projectInclude ?? (include.length > 0 ? include : undefined),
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
