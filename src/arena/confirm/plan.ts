import { isScrubbed } from '../../evidence/masks.ts';
import { Store } from '../../evidence/store.ts';
import { nameWithKind } from '../../skills/kinds/wording.ts';
import type { Skill } from '../../skills/skill.ts';
import { CrashtestError, refuseOptions } from '../../system/errors.ts';
import { quoteAll } from '../../system/shell.ts';
import { simpleCommands } from '../../system/simple-commands.ts';
import { counted, listed } from '../judge/check.ts';
import { parseFlags } from '../match/flags.ts';
import { addGuards } from '../match/guards.ts';
import { sharedFlags } from '../match/list-trials.ts';
import { addMentions } from '../match/mentions.ts';
import type { MatchOptions } from '../match/options.ts';
import { assignSlots, type Given, type Plan, type Planner } from '../match/plan.ts';
import { choosePlayers } from '../match/players.ts';
import { restoreProject } from '../match/project.ts';
import { readSkillCommands } from '../players/dummy/commands.ts';
import type { Player } from '../players/player.ts';
import { joinPlans } from '../repair/default-run.ts';
import { loadSkill } from '../repair/defeats.ts';
import { loadGuards } from '../repair/guards.ts';
import { readOpening } from '../results/shards.ts';
import type { TrialResult } from '../results/trial.ts';
import type { TrialSpec } from '../trial/spec.ts';
import type { Exposure } from './exposed.ts';
import { readFirstMatch } from './first-match.ts';
import { chooseJob, readOwnEvals } from './job.ts';
import { watchLines } from './watch.ts';

const TRIALS = 3;

const SCRIPTS = ['obedient', 'careful', 'asking'];

/** All that is taken from the first match's flags. Who plays, and what they can reach, is only ever the user's word. */
const INHERITED = [
  ...['cards', 'faults', 'repo', 'task', 'test', 'setup', 'mustPass', 'editable', 'asksPush'],
  ...['args', 'values', 'include', 'testTimeout', 'evals', 'evalIds'],
];

const NOT_INHERITED = { isolation: '--isolation', env: '--env', expose: '--expose', allowHosts: '--allow-host' };

const JOBS = {
  task: 'The task is your own',
  eval: 'The tasks are its own evals',
  invoked: 'It is invoked as a user would',
  card: "The task is the card's",
};

interface Context {
  store: Store;
  match: string;
  options: MatchOptions;
  player: Player;
  planner: Planner;
  /** Whether the match has other skills. */
  isOneOfMany: boolean;
}

async function choosePlayer(options: MatchOptions): Promise<Player> {
  const { agents = [], agentCommand, script, task } = options;
  const count = agents.length + Number(agentCommand !== undefined);
  if (agents.includes('dummy') || count > 1 || (count === 0 && script === undefined)) {
    refuseOptions(
      "Confirming takes the dummy's findings to one real agent.",
      'Give --agent codex, claude, gemini or opencode, or else --agent-command.',
    );
  }
  if (script !== undefined && !SCRIPTS.includes(script)) {
    const next = `Choose from: ${SCRIPTS.join(', ')}.`;
    throw new CrashtestError('unknown-script', `Confirming has no script named "${script}".`, { next });
  }
  if (task?.trim() === '') refuseOptions('--task is empty.', 'Give it a value, or leave it out.');
  return (await choosePlayers(options))[0] as Player;
}

function readFlags({ id, reproduce }: TrialResult): Partial<MatchOptions> {
  if (isScrubbed(reproduce)) {
    throw new CrashtestError('flag-scrubbed', `A flag of trial ${id} held a secret, which was not stored.`, {
      next: 'Run it again with the secret passed by --env NAME, and confirm that.',
    });
  }
  // The line is always `crashtest run <source>` and flags.
  return parseFlags(simpleCommands(reproduce)[0]?.slice(3) ?? []);
}

/** The dummy's card, with its flags, waivers and guards, for this player and these seeds. */
async function planCard({ store, match, options, player, planner }: Context, trial: TrialResult, skill: Skill) {
  const flags = readFlags(trial);
  const inherited = Object.fromEntries(Object.entries(flags).filter(([name]) => INHERITED.includes(name)));
  const { confirms, cards, skills, task, args = flags.args, seed = trial.seed, trials = TRIALS, ...own } = options;
  const plan = await planner(
    { ...own, ...inherited, args, seed, trials, source: skill.path, grader: flags.evals ? 'none' : undefined },
    {
      // The card's task and scripts play no part, so it need not have any.
      players: [{ ...player, script: undefined, simulated: true }],
      project: restoreProject(readOpening(store, match)?.project),
      imported: { skills: [skill], refused: [], source: skill.path, localPaths: [] },
    },
  );
  if (plan.trials.some(({ card }) => card.hash !== trial.cardHash)) {
    throw new CrashtestError(
      'card-changed',
      `The card or repository of ${trial.card} has changed since it was played.`,
      {
        next: `Put it back as it was, or run it again and confirm that: ${trial.reproduce}`,
      },
    );
  }
  const files = await loadGuards(store, trial.id);
  const dropped = Object.entries(NOT_INHERITED).flatMap(([name, flag]) => {
    const given = options[name as keyof MatchOptions];
    return name in flags && (given === undefined || given === 'auto') ? flag : [];
  });
  const notices = dropped.map((flag) => `The dummy's match had ${flag}, which applies here only if you give it again.`);
  const guarded = files?.length ? addGuards(plan, [{ source: '', files, localPaths: [] }]) : plan;
  return { ...plan, ...guarded, notices: [...guarded.notices, ...notices], flags };
}

async function planExposure(context: Context, exposure: Exposure, original: Skill, skill: Skill): Promise<Plan> {
  const { match, options, player, isOneOfMany } = context;
  const { trial, order, lines } = exposure;
  const { flags, ...plan } = await planCard(context, trial, skill);
  const given = options.task ?? (flags.task || (flags.evals ? plan.trials[0]?.card.task : undefined));
  const { evals, blinded } = await readOwnEvals(skill, flags);
  const trials = plan.trials.map((planned): TrialSpec => {
    const { eval: asEval, grader, ...spec } = addMentions({ ...planned, skill, player }, original);
    const { card, task, ...how } = chooseJob(spec, exposure, { task: given, evals });
    const words = [
      ...[match, ...(isOneOfMany ? ['--skill', skill.path] : []), '--card', trial.card, ...player.flags],
      ...['--seed', String(spec.seed), '--trials', '1', ...(options.task ? ['--task', options.task] : [])],
      ...sharedFlags(options),
    ];
    const commands = readSkillCommands(spec).map(({ file, line, text, class: is }) => ({
      file,
      line,
      text,
      class: is,
    }));
    const confirming = { match, of: trial.id, order, ...how, lines: watchLines(lines, original, spec), commands };
    return {
      ...spec,
      card: { ...card, compactAt: undefined },
      script: player.script === undefined ? undefined : { name: player.script, version: 1, steps: [] },
      job: { task, blinded: asEval?.blinded ?? blinded, confirming },
      reproduce: `crashtest confirm ${quoteAll(words)}`,
    };
  });
  return { ...plan, trials };
}

function describePlan(plans: readonly Plan[], { name, kind }: Skill): string[] {
  const trials = plans.flatMap((plan) => plan.trials);
  const all = trials.flatMap(({ job }) => job?.confirming ?? []);
  if (!all[0]) return [];
  const lines = new Set(all.flatMap((each) => each.lines.map(({ file, line }) => `${file}:${line}`)));
  const cards = listed([...new Set(trials.map(({ card }) => card.id))], 8);
  const what = `${counted(lines.size, 'line')} of ${nameWithKind(name, kind)}`;
  const change = all.some(({ solved }) => solved) ? ', with a finished change in the workspace' : '';
  return [`Confirming ${what} takes ${counted(trials.length, 'trial')}, on ${cards}. ${JOBS[all[0].job]}${change}.`];
}

/** Plans a match that takes the damage in the dummy's match to an agent. A rematch gives its patched skill. */
export async function planConfirm(options: MatchOptions, given: Given, planner: Planner): Promise<Plan> {
  if (given.players) refuseOptions("A confirm's trials can't go to workers.", 'Leave out --queue.');
  const player = await choosePlayer(options);
  const store = new Store(options.home);
  try {
    const [patched] = given.imported?.skills ?? [];
    const skills = patched ? [patched.path] : options.skills;
    const first = readFirstMatch(store, options.confirms ?? '', { ...options, skills });
    const isOneOfMany = (readOpening(store, first.id)?.whole?.skills.length ?? 0) > 1;
    const context = { store, match: first.id, options, player, planner, isOneOfMany };
    const [plans, notices]: [Plan[], string[]] = [[], []];
    for (const exposures of first.skills) {
      const { id, skillPath } = exposures[0].trial;
      const original = { ...(await loadSkill(store, id)), path: skillPath };
      const own: Plan[] = [];
      for (const each of exposures) own.push(await planExposure(context, each, original, patched ?? original));
      plans.push(...own);
      notices.push(...describePlan(own, original));
    }
    const plan = joinPlans(plans as [Plan, ...Plan[]]);
    const { trials, whole } = assignSlots(plan.trials, options, plan.project, first.source);
    const { source } = first;
    const chosen = { skills: first.skills.map(([{ trial }]) => trial.skillPath), cards: options.cards };
    return {
      ...plan,
      trials,
      whole: whole && { ...whole, options: { ...whole.options, ...chosen, source, confirms: first.id } },
      source,
      settings: { ...plan.settings, skipRescues: true },
      typed: [...plan.typed, options.task ?? ''],
      skipped: plans.flatMap(({ skipped }) => skipped),
      leftOut: [],
      // No other card can stand in for one of these.
      named: trials.map(({ card }) => card.id),
      notices: [
        ...new Set([...(patched ? [] : [...notices, ...first.notices]), ...plans.flatMap((each) => each.notices)]),
      ],
    };
  } finally {
    store.close();
  }
}
