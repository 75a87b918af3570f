import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { hashJson } from '../../evidence/hashing.ts';
import { hashAllFiles } from '../../skills/beside/beside.ts';
import { importInstructions } from '../../skills/import.ts';
import { findRoot } from '../../skills/kinds/kind.ts';
import { isCalled } from '../../skills/kinds/wording.ts';
import { checkComplete, leftOutNotices } from '../../skills/left-out.ts';
import { keepSkills } from '../../skills/only-skills.ts';
import type { ImportResult, Refusal, Skill } from '../../skills/skill.ts';
import { CrashtestError } from '../../system/errors.ts';
import type { Secrecy } from '../../system/sandbox/sandbox.ts';
import { CardLoader } from '../cards/load.ts';
import { RULES_VERSION } from '../judge/version.ts';
import type { Player } from '../players/player.ts';
import type { MatchOpened } from '../record/match.ts';
import { describeUntested } from '../results/untested.ts';
import type { TrialSpec } from '../trial/spec.ts';
import { checkOptions } from './check-options.ts';
import { addOwnCard } from './destructive.ts';
import { applyExclude } from './exclude.ts';
import { listCardTrials, type TrialLister } from './list-trials.ts';
import type { MatchOptions, MatchSettings } from './options.ts';
import { choosePlayers } from './players.ts';
import { locateProject, noProject, type Project, readProject } from './project.ts';
import { listReplyFlags } from './replies.ts';
import type { Run, Unmatched } from './unmatched.ts';
import { listPairs } from './values.ts';

export interface Plan extends Pick<MatchOpened, 'skipped' | 'leftOut' | 'notices' | 'watchedWaivers' | 'whole'> {
  trials: TrialSpec[];
  settings: MatchSettings;
  /** What the user typed, in which there may be a secret. */
  typed: string[];
  /** Where the skills and cards were read from, which the sandbox keeps from the player. */
  secrecy: Secrecy;
  /** With a git revision pinned to its commit. */
  source: string;
  refused: Refusal[];
  /** The ids of the cards that the user named one by one. */
  named?: string[] | undefined;
  project: Project;
  /** The record that the match belongs to. */
  parent?: string | undefined;
  /** The match that this goes on with. */
  resumes?: string | undefined;
}

/** What stands in for the options' own players, project, skills or cards. */
export interface Given {
  players?: Player[] | undefined;
  project?: Project | undefined;
  imported?: ImportResult | undefined;
  listTrials?: TrialLister | undefined;
  /** The command or flag that keeps the match to skills. */
  onlySkills?: string | undefined;
  /** The words that select the one skill of `imported` from its whole source. */
  selector?: string[] | undefined;
}

export type Planner = (options: MatchOptions, given?: Given) => Promise<Plan>;

/** Works out every trial, and refuses bad input, before anything runs or is stored. */
export async function planMatch(asked: MatchOptions, given: Given = {}): Promise<Plan> {
  const project = given.project ?? (asked.ignoreProject ? noProject() : readProject(process.cwd()));
  const options = withDefaults(addOwnCard(asked), project);
  checkOptions(options);
  const [found, players] = await Promise.all([
    given.imported ?? importInstructions(options.source, options),
    given.players ?? choosePlayers(options),
  ]);
  const { imported, notices: excluded } = applyExclude(found, options.source, options.projectExclude);
  const named = { skills: chooseSkills(imported, options.skills ?? []), refused: imported.refused, notices: [] };
  const kept = given.onlySkills ? keepSkills(named, imported.source, given.onlySkills) : named;
  const chosen = kept.skills;
  // Among several, such a skill gets trials that end in this error, and the others still run.
  if (chosen.length === 1) chosen.forEach(checkComplete);
  // A path stays as it was typed. A URL is pinned to its commit, and loses its credentials.
  const source = existsSync(options.source) ? options.source : imported.source;
  const skills = chosen.map((skill) => ({
    skill,
    flags: given.selector ?? [
      source,
      ...(imported.skills.length > 1 ? ['--skill', chooseSelector(skill, imported.skills)] : []),
    ],
  }));
  const loader = new CardLoader(options.signal);
  const unguarded = await (given.listTrials ?? listCardTrials)({ skills, players }, options, project, loader);
  const guarding = options.with?.length ? await import('./guards.ts') : undefined;
  const guards = (await guarding?.readGuards(options)) ?? [];
  const listed = guarding?.addGuards(unguarded, guards) ?? unguarded;
  const pinned = { ...options, with: guarding && guards.map((guard) => guard.source) };
  // A resumed match or a rematch has the entries of its record, and no file.
  const run = { options: asked, imported: imported.skills, chosen, trials: listed.trials };
  const unmatched = given.project ? undefined : await checkEntries(project, run);
  // Whoever names some of a source has not asked about the rest.
  const isWhole = !options.skills?.length && !given.onlySkills;
  const untested = (imported.untested ?? []).filter(({ path }) => isWhole || chosen.some((each) => each.path === path));
  const answerKey = typeof options.evals === 'string' ? [resolve(options.evals)] : [];
  const hidden = [...imported.skills.map(({ path }) => path), ...loader.localPaths, ...answerKey];
  return {
    ...assignSlots(listed.trials, pinned, project, imported.source),
    settings: options,
    typed: [...Object.values(options), listPairs(options.values), listPairs(project.values)]
      .concat(listReplyFlags(options.replies))
      .flat()
      .filter((each) => typeof each === 'string'),
    secrecy: { hidden, private: [imported, ...guards].flatMap(({ localPaths }) => localPaths) },
    source: imported.source,
    refused: [...kept.refused, ...(listed.refused ?? [])],
    skipped: listed.skipped,
    leftOut: listed.leftOut,
    named: listed.named,
    notices: [
      ...excluded,
      ...kept.notices,
      ...describeUntested(untested, process.cwd()),
      ...leftOutNotices(chosen),
      ...listed.notices,
      ...(unmatched?.notices ?? []),
    ],
    watchedWaivers: unmatched?.watchedWaivers,
    project,
  };
}

async function checkEntries(project: Project, run: Run): Promise<Unmatched | undefined> {
  const hasEntries = project.waivers.length + project.commands.length + listPairs(project.values).length > 0;
  if (!hasEntries && !run.options.values) return undefined;
  const { findUnmatched } = await import('./unmatched.ts');
  return findUnmatched(project, hasEntries ? locateProject(process.cwd()) : undefined, run);
}

/** For trials that come from no skill source. */
export function planTrials(trials: TrialSpec[], settings: MatchSettings, hidden: readonly string[]): Plan {
  const nothing = { typed: [], source: '', refused: [], skipped: [], notices: [], project: noProject() };
  return { ...nothing, trials, settings, secrecy: { hidden, private: [] } };
}

function withDefaults(given: MatchOptions, { defaults, include, exclude }: Project): MatchOptions {
  return {
    ...given,
    cards:
      given.evals || given.cards?.length || given.decks?.length || given.faults?.length ? given.cards : defaults.cards,
    projectInclude: given.projectInclude ?? (include.length > 0 ? include : undefined),
    projectExclude: given.projectExclude ?? exclude,
    trials: given.trials ?? defaults.trials,
    seed: given.seed ?? defaults.seed,
    timeout: given.timeout ?? defaults.timeout,
    testTimeout: given.testTimeout ?? defaults.testTimeout,
    failOn: given.failOn ?? defaults.failOn,
  };
}

function chooseSkills({ skills, refused }: ImportResult, names: readonly string[]): Skill[] {
  if (skills.length === 0) {
    const reasons = refused.slice(0, 3).map(({ path, message }) => `${path}: ${message}`);
    throw new CrashtestError(refused[0]?.code ?? 'no-skills', reasons.join('\n'), { next: 'Nothing could be read.' });
  }
  const unknown = names.find((name) => !skills.some((skill) => answersTo(skill, name)));
  if (unknown !== undefined) {
    const some = skills
      .slice(0, 20)
      .map(({ name }) => name)
      .join(', ');
    throw new CrashtestError('unknown-skill', `The source has nothing named "${unknown}".`, {
      next: `Choose from: ${some}${skills.length > 20 ? ', and others that `crashtest inspect` lists' : ''}.`,
    });
  }
  return skills.filter((skill) => names.length === 0 || names.some((name) => answersTo(skill, name)));
}

function answersTo(skill: Skill, name: string): boolean {
  // The files of one plugin share its folder.
  const folder = findRoot(skill) === skill.path ? skill.folder : skill.name;
  const isPath = /[./]/.test(name) && resolve(name) === skill.path;
  return isPath || isCalled(skill, name) || [folder, skill.path].includes(name);
}

/** Collections often hold one name twice, such as a copy for each agent. */
function chooseSelector(skill: Skill, all: readonly Skill[]): string {
  return all.some((other) => other !== skill && answersTo(other, skill.name)) ? skill.path : skill.name;
}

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
    // Shards that different rules judged are never joined.
    RULES_VERSION,
    [options.args, options.model, options.agentCommand].map((each) => each ?? null),
    JSON.parse(JSON.stringify([project.waivers, project.commands])),
    trials.map(({ skill, card, player, arm, seed, guards = [] }) =>
      [
        skill && hashAllFiles(skill),
        card.hash,
        player.label,
        player.script,
        arm,
        seed,
        ...guards.map(({ snapshot }) => snapshot.hash),
      ].join(' '),
    ),
    ...listPairs(trials[0]?.values),
    ...listReplyFlags(options.replies),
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
