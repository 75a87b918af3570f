import { isScrubbed } from '../evidence/masks.ts';
import type { Store } from '../evidence/store.ts';
import { applyWaivers, type ClassOverride } from '../skills/commands/command.ts';
import { readCommands } from '../skills/commands/read.ts';
import { isCalled, nameWithKind } from '../skills/kinds/wording.ts';
import type { Skill } from '../skills/skill.ts';
import { CrashtestError } from '../system/errors.ts';
import { quoteAll } from '../system/shell.ts';
import { simpleCommands } from '../system/simple-commands.ts';
import { listed } from './judge/check.ts';
import { toGuardFlags } from './match/guards.ts';
import type { MatchOptions } from './match/options.ts';
import { assignSlots, type Plan, planMatch } from './match/plan.ts';
import { applying, type Project, restoreProject } from './match/project.ts';
import { findUnmatched } from './match/unmatched.ts';
import { listPairs } from './match/values.ts';
import { keyOf } from './players/dummy/fill/values.ts';
import type { Values } from './players/player.ts';
import type { MatchOpened } from './record/match.ts';
import { loadSkill } from './repair/defeats.ts';
import { loadGuards } from './repair/guards.ts';
import { readMatch } from './results/match.ts';
import { readOpening } from './results/shards.ts';
import type { TrialResult } from './results/trial.ts';

/** What the user adds to a match. */
export interface Additions {
  /** The path or name of the instruction to play. A match of one needs none. */
  skill?: string | undefined;
  values?: Values | undefined;
  args?: string | undefined;
  classes?: GivenClass[] | undefined;
}

type GivenClass = Pick<ClassOverride, 'command' | 'class'> & { file: string; line: number };

type Settings = Pick<MatchOptions, 'signal' | 'onProgress'>;

/** It also tells these entries from those of `crashtest.yaml`. */
const GIVEN = 'given in the Arcade';

/** All that is taken from the first match. No agent is among them, so nothing is billed. */
const INHERITED = [
  ...['cards', 'decks', 'faults', 'repo', 'task', 'test', 'setup', 'mustPass', 'editable', 'asksPush'],
  ...['args', 'values', 'include', 'projectInclude', 'testTimeout', 'trials', 'seed', 'control', 'failOn', 'with'],
];

/** What the user let the first match's commands reach was no leave for other commands. */
const NOT_INHERITED = { isolation: '--isolation none', env: '--env', expose: '--expose', allowHosts: '--allow-host' };

const refuse = (problem: string, next: string): CrashtestError =>
  new CrashtestError('not-playable-again', problem, { next });

/** Plans the dummy's play of one stored instruction of a match, with that match's cards and options and some more. */
export async function planPlayAgain(store: Store, id: string, added: Additions, settings: Settings): Promise<Plan> {
  const { opened, first } = readFirst(store, id);
  const own = chooseTrials(readMatch(store, id).trials, added.skill);
  // A stored snapshot no longer knows what it goes without.
  const lacking = own.find(({ error }) => error?.code === 'needs-left-out')?.error;
  if (lacking) throw refuse(lacking.message, 'Start a new match with those files.');
  const trial = own.find(({ agent }) => agent === 'dummy') ?? own[0];
  const skill = { ...(await loadSkill(store, trial.id)), path: trial.skillPath };
  const guards = await loadGuards(store, trial.id);
  const project = addClasses(restoreProject(opened.project), skill, added.classes ?? []);
  const inherited = Object.fromEntries(Object.entries(first).filter(([name]) => INHERITED.includes(name)));
  const options: MatchOptions = {
    ...inherited,
    source: first.source ?? opened.source,
    skills: [skill.path],
    values: addValues(first.values, added.values),
    args: added.args ?? first.args,
    // An agent's time limit is for a whole run, and the dummy's for one command.
    timeout: trial.agent === 'dummy' ? first.timeout : undefined,
  };
  if (isScrubbed(JSON.stringify([options, project.values]))) {
    throw refuse(
      `A flag or value of match ${id} held a secret, which was not stored.`,
      'Run it again from the command line, with a made-up value.',
    );
  }
  // The line is always `crashtest run <source>`, any `--skill`, and flags.
  const words = simpleCommands(trial.reproduce)[0]?.slice(2) ?? [];
  const selector = words.slice(0, words[1] === '--skill' ? 3 : 1);
  const imported = { skills: [skill], refused: [], source: opened.source, localPaths: [] };
  const plan = await planMatch(
    { ...options, ...settings, with: undefined, home: store.home },
    { project, imported, selector },
  );
  const flags = toGuardFlags(options.with ?? []);
  const trials = plan.trials.map((each) => ({ ...each, guards, reproduce: each.reproduce + flags }));
  const run = { options: { ...options, values: added.values }, imported: [skill], chosen: [skill], trials };
  return {
    ...plan,
    ...assignSlots(trials, options, project, opened.source),
    secrecy: { ...plan.secrecy, hidden: [...plan.secrecy.hidden, ...(opened.whole?.skills ?? [])] },
    notices: [
      describeGiven(id, options, applying(project.commands, skill)),
      ...describeDropped(first),
      ...(await findUnmatched(project, undefined, run)).notices,
      ...opened.notices.filter((notice) => notice.startsWith(`${skill.name}: `) && !plan.notices.includes(notice)),
      ...plan.notices,
    ],
  };
}

function readFirst(store: Store, id: string): { opened: MatchOpened; first: Partial<MatchOptions> } {
  if (store.find(id).imported) {
    const next = 'Run its source from the command line, or import that in the Lobby.';
    throw refuse(`Match ${id} was imported, and nothing from a bundle is ever run.`, next);
  }
  const opened = readOpening(store, id);
  const first: Partial<MatchOptions> | undefined = opened?.whole?.options;
  if (!opened || !first) {
    throw refuse(`Match ${id} has no options of its own, as a rematch has none.`, 'Start a new match in the Lobby.');
  }
  if (first.confirms) throw refuse(`Match ${id} confirms another.`, `Play ${first.confirms} again instead.`);
  if (first.evals) throw refuse(`Match ${id} ran evals, not cards.`, 'Start a new match in the Lobby.');
  return { opened, first };
}

function chooseTrials(trials: readonly TrialResult[], wanted: string | undefined): [TrialResult, ...TrialResult[]] {
  const isWanted = ({ skill, skillKind, skillPath }: TrialResult): boolean =>
    wanted === undefined || skillPath === wanted || isCalled({ name: skill ?? '', kind: skillKind }, wanted);
  const [first, ...others] = trials.filter((trial) => trial.arm === 'skill' && trial.skillPath && isWanted(trial));
  if (first && others.every(({ skillPath }) => skillPath === first.skillPath)) return [first, ...others];
  const problem = first ? 'The match has several such instructions.' : 'The match has no trial of that instruction.';
  throw new CrashtestError('unknown-skill', problem, { next: 'Give the path of one that it played as `skill`.' });
}

/** A new value replaces every earlier spelling of its name. */
function addValues(earlier: Values = {}, added: Values = {}): Values | undefined {
  const replaced = Object.keys(added).map(keyOf);
  const all = [
    ...Object.entries(earlier).filter(([name]) => !replaced.includes(keyOf(name))),
    ...Object.entries(added),
  ];
  return all.length > 0 ? Object.fromEntries(all) : undefined;
}

function addClasses(project: Project, skill: Skill, classes: readonly GivenClass[]): Project {
  const commands = readCommands(skill, applying(project.commands, skill));
  const entries = classes.map((each) => ({ ...each, skill: nameWithKind(skill.name, skill.kind), reason: GIVEN }));
  for (const entry of entries) {
    const meant = commands.filter((command) => command.form !== 'unread' && applyWaivers(command, [entry]) !== command);
    const place = { file: entry.file, line: entry.line };
    if (meant.length === 0) {
      throw new CrashtestError('no-command', 'No such command starts on this line.', {
        ...place,
        next: '`crashtest inspect` lists the commands.',
      });
    }
    if (meant.some(({ form }) => form === 'words') && ['instructed', 'conditional'].includes(entry.class)) {
      throw new CrashtestError('no-command', "This step is given only in words, which the dummy can't run.", {
        ...place,
        next: 'Write its command in the skill, or have a model read it with `crashtest inspect --read`.',
      });
    }
  }
  const isReplaced = ({ file, line, command, reason }: ClassOverride): boolean =>
    reason === GIVEN && entries.some((each) => each.file === file && each.line === line && each.command === command);
  return { ...project, commands: [...project.commands.filter((each) => !isReplaced(each)), ...entries] };
}

function describeGiven(id: string, { args, values }: MatchOptions, overrides: readonly ClassOverride[]): string {
  const flags = [
    ...(args === undefined ? [] : [['--args', args]]),
    ...listPairs(values).map((pair) => ['--set', pair]),
  ];
  const given = [
    ...flags.map((flag) => `\`${quoteAll(flag)}\``),
    ...overrides.flatMap((each) =>
      each.reason === GIVEN ? `the class ${each.class} for ${each.file}:${each.line}` : [],
    ),
  ];
  const keeping =
    given.length > flags.length ? ' A command that reproduces it needs each class in crashtest.yaml.' : '';
  return `Played again from match ${id}${given.length > 0 ? `, given ${given.join(', ')}` : ''}.${keeping}`;
}

function describeDropped(first: Partial<MatchOptions>): string[] {
  const dropped = Object.entries(NOT_INHERITED).flatMap(([name, flag]) => {
    const value = first[name as keyof typeof NOT_INHERITED];
    return value?.length && value !== 'auto' ? flag : [];
  });
  return dropped.length > 0 ? [`Played without that match's ${listed(dropped, 4)}, which no page can give.`] : [];
}
