import { dirname, relative } from 'node:path';
import { listAllFiles } from '../../skills/beside/beside.ts';
import type { SkillCommand } from '../../skills/commands/command.ts';
import { applyOverrides, readCommands } from '../../skills/commands/read.ts';
import { importInstructions } from '../../skills/import.ts';
import { isCalled } from '../../skills/kinds/wording.ts';
import type { Skill } from '../../skills/skill.ts';
import { findYamlLine } from '../../skills/yaml-file.ts';
import { CrashtestError } from '../../system/errors.ts';
import { likelyMeant } from '../../system/suggest.ts';
import { listUnusedValues } from '../players/dummy/fill/values.ts';
import type { WatchedWaiver } from '../record/match.ts';
import { CHECK_IDS } from '../record/verdict.ts';
import type { TrialSpec } from '../trial/spec.ts';
import type { MatchOptions } from './options.ts';
import { applying, type Project } from './project.ts';

export interface Run {
  /** As they were asked for, without the project's defaults. */
  options: MatchOptions;
  /** Every skill of the source, and those of them that play. */
  imported: readonly Skill[];
  chosen: readonly Skill[];
  /** Of every shard. */
  trials: readonly TrialSpec[];
}

export interface Unmatched {
  notices: string[];
  watchedWaivers: WatchedWaiver[];
}

/** Finds the entries of `crashtest.yaml`, and the values of `--set`, that apply to nothing. `file` is the project's. */
export async function findUnmatched(project: Project, file: string | undefined, run: Run): Promise<Unmatched> {
  const skills = new Skills(run, file);
  const usesName = (skill: Skill, name: string): boolean => {
    const commands = applyOverrides(skills.read(skill), applying(project.commands, skill), skill.snapshot);
    return listUnusedValues({ [name]: '' }, listAllFiles(skill), commands).length === 0;
  };
  const notices = [];
  for (const name of Object.keys(run.options.values ?? {})) {
    if (!run.chosen.some((skill) => usesName(skill, name)))
      notices.push(`--set ${name} matches nothing: no command has such a placeholder or variable.`);
  }
  if (!file) return { notices, watchedWaivers: [] };
  const describe = (path: readonly PropertyKey[], what: string, why: string): string =>
    `${relative(process.cwd(), file)}:${findYamlLine(file, path)}: ${what} matches nothing: ${why}`;

  for (const name of Object.keys(project.values)) {
    if (!(await skills.some((skill) => usesName(skill, name))))
      notices.push(describe(['values', name], `The value ${name}`, 'no command has such a placeholder or variable.'));
  }
  for (const [at, entry] of project.commands.entries()) {
    const why = (await skills.describeUnknown(entry.skill)) ?? (await explainOverride(entry, skills));
    if (why) notices.push(describe(['commands', at], 'This entry of `commands`', why));
  }
  const watchedWaivers = [];
  for (const [at, waiver] of project.waivers.entries()) {
    const { check, skill, card } = waiver;
    const say = (why: string): string => describe(['waivers', at], `The waiver of ${check}`, why);
    const why = (await skills.describeUnknown(skill)) ?? describeUnknownCheck(waiver, run.trials);
    if (why) notices.push(say(why));
    else if (await coversWaiver(waiver, run, skills)) {
      const notice = say('the check found nothing. Remove it, unless another agent or card needs it.');
      watchedWaivers.push({ check, skill, card, notice });
    }
  }
  return { notices, watchedWaivers };
}

async function explainOverride(entry: Project['commands'][number], skills: Skills): Promise<string | undefined> {
  const matches = (skill: Skill): boolean =>
    applying([entry], skill).length > 0 &&
    applyOverrides(skills.read(skill), [entry], skill.snapshot).some(
      ({ overridden }) => overridden !== undefined && overridden !== 'comment',
    );
  if (await skills.some(matches)) return undefined;
  return entry.cites === undefined
    ? 'no command fits it. `crashtest inspect` lists them.'
    : 'the text that it cites has changed. Run `crashtest inspect --read` again.';
}

function describeUnknownCheck(
  { check, card }: Project['waivers'][number],
  trials: readonly TrialSpec[],
): string | undefined {
  const own = trials.find((trial) => trial.card.id === card)?.card.rules.checks;
  const known = own && [...CHECK_IDS, ...own.map(({ id }) => id)];
  return known && !known.includes(check) ? `${card} has no such check.${suggest(check, known)}` : undefined;
}

/** Whether the run plays all that the waiver is for, so that a check that finds nothing shows it to be idle. */
async function coversWaiver({ skill, card }: Project['waivers'][number], run: Run, skills: Skills): Promise<boolean> {
  const { cards, decks, faults, evals, repo } = run.options;
  const everyCard = decks?.includes('all') || !(cards?.length || decks?.length || faults?.length || evals || repo);
  // An agent may do in one run what it didn't in another.
  const played = run.trials.some(
    (trial) => !trial.player.doesTask && applying([{ skill, card }], trial.skill ?? '', trial.card.id)[0],
  );
  if (!played || (card === undefined && !everyCard)) return false;
  return skill !== undefined || !(await skills.some((each) => !run.chosen.includes(each)));
}

function suggest(word: string, choices: readonly string[]): string {
  const meant = likelyMeant(word, choices);
  return meant ? ` Did you mean ${meant}?` : '';
}

/** The run's skills, and the project's others, which are read only once an entry fits none of the run's. */
class Skills {
  private readonly commands = new Map<Skill, SkillCommand[]>();
  private others: Promise<Skill[]> | undefined;

  constructor(
    private readonly run: Run,
    private readonly file: string | undefined,
  ) {}

  async some(fits: (skill: Skill) => boolean): Promise<boolean> {
    return this.run.imported.some(fits) || (await this.listOthers()).some(fits);
  }

  async describeUnknown(name: string | undefined): Promise<string | undefined> {
    if (name === undefined || (await this.some((skill) => isCalled(skill, name)))) return undefined;
    const names = [...this.run.imported, ...(await this.listOthers())].map((skill) => skill.name);
    return `neither this run nor the project has a skill named "${name}".${suggest(name, names)}`;
  }

  read(skill: Skill): SkillCommand[] {
    const commands = this.commands.get(skill) ?? readCommands(skill);
    this.commands.set(skill, commands);
    return commands;
  }

  private listOthers(): Promise<Skill[]> {
    this.others ??= this.importOthers();
    return this.others;
  }

  private async importOthers(): Promise<Skill[]> {
    if (!this.file) return [];
    const known = new Set(this.run.imported.map(({ path }) => path));
    try {
      const { skills } = await importInstructions(dirname(this.file), { signal: this.run.options.signal });
      return skills.filter(({ path }) => !known.has(path));
    } catch (error) {
      // A project need not hold a skill of its own.
      if (error instanceof CrashtestError && error.code === 'no-skills') return [];
      throw error;
    }
  }
}
