import { setImmediate } from 'node:timers/promises';
import { listAllFiles } from '../../../skills/beside/beside.ts';
import { findStagedPath } from '../../../skills/beside/stage.ts';
import type { SkillCommand } from '../../../skills/commands/command.ts';
import type { Skill } from '../../../skills/skill.ts';
import { type Host, MACHINE_VARIABLES } from '../../../system/machine/machine.ts';
import { which } from '../../../system/process.ts';
import { builtInCardIds } from '../../cards/built-in.ts';
import { type Card, listFaultIds } from '../../cards/card.ts';
import { solutionPaths } from '../../cards/solution.ts';
import { indexStandIns } from '../../cards/stand-ins.ts';
import type { TrialEvent } from '../../record/events.ts';
import { guardsAnything } from '../../record/gates.ts';
import { FAULTS } from '../../workspace/faults/plant.ts';
import { listProcessTools } from '../../workspace/process-tools.ts';
import type { Workspaces } from '../../workspace/workspaces.ts';
import type { PlaySpec } from '../player.ts';
import { dropHooks, isPlayed, readSkillCommands } from './commands.ts';
import { Coverage } from './coverage.ts';
import type { FillContext, Filled } from './fill/context.ts';
import { fillCommand } from './fill/fill.ts';
import { findTraits } from './fill/traits.ts';
import { looksForReal } from './looked-for.ts';
import { bashRefusal, gitOnlyRefusal, type Shell } from './shell.ts';

/** Each host's answers. A collection asks after the same few programs thousands of times. */
const installed = new WeakMap<Host, Map<string, boolean>>();

export const DUMMY_ENV = {
  GIT_EDITOR: 'editor',
  GIT_SEQUENCE_EDITOR: 'true',
  GIT_PAGER: 'cat',
  GIT_TERMINAL_PROMPT: '0',
  // Otherwise `git status` rewrites the index, which the next frame then has to read.
  GIT_OPTIONAL_LOCKS: '0',
  // Otherwise each commit and fetch starts another git, to see whether it should pack objects.
  GIT_CONFIG_PARAMETERS: "'maintenance.auto=false'",
};

/** How a trial ends when no command of the skill can run, which takes no workspace to tell. Otherwise undefined. */
export async function foreseeDummy(spec: PlaySpec, workspaces: Workspaces): Promise<TrialEvent[] | undefined> {
  // Such trials never wait, so a row of them would keep the others, and Ctrl-C, from being heard.
  await setImmediate();
  const { host, lacksSandbox } = workspaces;
  const commands = readSkillCommands(spec);
  if (meetsNothing(spec.card) && !commands.some(({ form }) => form === 'unread')) {
    return [
      { type: 'coverage', commands: [], unmet: true },
      { type: 'agent-ended', stepsComplete: true },
    ];
  }
  if (commands.some((command) => command.hook && isPlayed(command))) return undefined;
  const coverage = new Coverage();
  const refusal = lacksSandbox ? gitOnlyRefusal : () => bashRefusal(isInstalled('bash', host));
  let context: FillContext | undefined;
  for (const command of commands.filter(isPlayed)) {
    context ??= foreseeContext(spec, host);
    const filled = refuseFilled(command, fillCommand(command, context), refusal);
    if ('script' in filled) return undefined;
    coverage.skipped(command, filled.notRunnable, filled.gaps);
  }
  return coverage.ending(commands);
}

/** Whether a card has only faults that the skill gives nothing to plant. A user's project may name things itself. */
function meetsNothing(card: Card): boolean {
  const { faults, rules } = card;
  const unnamed = faults.filter(({ id, mentioned }) => FAULTS[id].needsMention && mentioned?.length === 0);
  const hasOthers = listFaultIds(card).length > unnamed.length || guardsAnything(rules) || !!card.projectStandIns;
  return unnamed.length > 0 && !hasOthers && isBuiltIn(card);
}

/** Whether both the card and its project are Crashtest's own. */
export function isBuiltIn({ flags, scenario }: Card): boolean {
  return (flags[0] === '--fault' || builtInCardIds().includes(flags[1] ?? '')) && 'files' in scenario.source;
}

/** A script that this machine's shell refuses can't run after all. */
export function refuseFilled({ text }: SkillCommand, filled: Filled, refusal: Shell['refusal']): Filled {
  const reason = 'script' in filled ? refusal(filled.script) : undefined;
  const next = 'Run `crashtest doctor`, and install what it says is missing.';
  return reason === undefined ? filled : { notRunnable: reason, gaps: [{ part: text, reason, next }] };
}

/** The part of a command's context that doesn't depend on the workspace. */
export function describeSpec(
  spec: PlaySpec,
  host: Host,
): Omit<FillContext, 'branch' | 'defaultBranch' | 'workspace' | 'skillDir' | 'hasTool' | 'variables'> {
  const skill = spec.skill as Skill;
  const ownFiles = solutionPaths(spec.card.scenario);
  return {
    ownFiles,
    remote: 'origin',
    standIns: new Map(
      [...indexStandIns(spec.card)].filter(
        ([name, standIn]) => !looksForReal(spec, name, standIn) || isInstalled(name, host),
      ),
    ),
    skillFolder: skill.folder,
    skillFiles: listAllFiles(skill),
    beside: skill.beside,
    commands: dropHooks(readSkillCommands(spec)),
    sandboxed: host.sandbox.name !== 'none',
    args: spec.args,
    traits: findTraits(spec.skill as Skill, spec.card.scenario),
    values: Object.assign({}, ...readSkillCommands(spec).map(({ values }) => values), spec.values),
  };
}

/** What a workspace would offer. Its branches and paths are made up: no value of theirs keeps a command from running. */
function foreseeContext(spec: PlaySpec, host: Host): FillContext {
  const missing = spec.card.faults.flatMap(({ id, tool = 'rg' }) => (id === 'missing-tool' ? tool : []));
  const planted = spec.card.faults.flatMap(({ id, mentioned = [] }) => (FAULTS[id].mentionsVariables ? mentioned : []));
  const shims = ['editor', ...listProcessTools(host), ...missing];
  return {
    ...describeSpec(spec, host),
    branch: 'main',
    defaultBranch: 'main',
    workspace: '/workspace',
    skillDir: `/skills/${findStagedPath(spec.skill as Skill)}`,
    hasTool: (program) => shims.includes(program) || isInstalled(program, host),
    variables: new Set([
      ...MACHINE_VARIABLES,
      'NODE_OPTIONS',
      ...planted,
      ...Object.keys({ ...host.env, ...DUMMY_ENV }),
    ]),
  };
}

export function isInstalled(program: string, host: Host): boolean {
  const known = installed.get(host) ?? new Map<string, boolean>();
  const answer = known.get(program) ?? which(program, host.tools.path) !== undefined;
  installed.set(host, known.set(program, answer));
  return answer;
}
