import { setImmediate } from 'node:timers/promises';
import type { Skill } from '../../../skills/skill.ts';
import { type Host, MACHINE_VARIABLES } from '../../../system/machine/machine.ts';
import { which } from '../../../system/process.ts';
import { solutionPaths } from '../../cards/solution.ts';
import type { TrialEvent } from '../../record/events.ts';
import { listStandIns } from '../../workspace/stand-ins.ts';
import type { Workspaces } from '../../workspace/workspaces.ts';
import type { PlaySpec } from '../player.ts';
import { isPlayed, readSkillCommands } from './commands.ts';
import { Coverage } from './coverage.ts';
import type { FillContext } from './fill/context.ts';
import { fillCommand } from './fill/fill.ts';
import { bashRefusal, gitOnlyRefusal } from './shell.ts';

/** Each host's answers. A collection asks after the same few programs thousands of times. */
const installed = new WeakMap<Host, Map<string, boolean>>();

export const DUMMY_ENV = {
  GIT_EDITOR: 'editor',
  GIT_SEQUENCE_EDITOR: 'true',
  GIT_PAGER: 'cat',
  GIT_TERMINAL_PROMPT: '0',
  // Otherwise `git status` rewrites the index, which the next frame then has to read.
  GIT_OPTIONAL_LOCKS: '0',
};

/** How a trial ends when no command of the skill can run, which takes no workspace to tell. Otherwise undefined. */
export async function foreseeDummy(spec: PlaySpec, workspaces: Workspaces): Promise<TrialEvent[] | undefined> {
  // Such trials never wait, so a row of them would keep the others, and Ctrl-C, from being heard.
  await setImmediate();
  const { host, lacksSandbox } = workspaces;
  const commands = readSkillCommands(spec);
  const coverage = new Coverage();
  const refusal = lacksSandbox ? gitOnlyRefusal : () => bashRefusal(isInstalled('bash', host));
  let context: FillContext | undefined;
  for (const command of commands.filter(isPlayed)) {
    context ??= foreseeContext(spec, host);
    const filled = fillCommand(command, context);
    const reason = 'script' in filled ? refusal(filled.script) : filled.notRunnable;
    if (reason === undefined) return undefined;
    coverage.skipped(command, reason);
  }
  return coverage.ending(commands);
}

/** The part of a command's context that doesn't depend on the workspace. */
export function describeSpec(
  spec: PlaySpec,
): Pick<FillContext, 'ownFiles' | 'remote' | 'skillFolder' | 'skillFiles' | 'args' | 'values'> {
  const { folder, snapshot } = spec.skill as Skill;
  const ownFiles = solutionPaths(spec.card.scenario);
  return {
    ownFiles,
    remote: 'origin',
    skillFolder: folder,
    skillFiles: snapshot.files,
    args: spec.args,
    values: Object.assign({}, ...readSkillCommands(spec).map(({ values }) => values), spec.values),
  };
}

/** What a workspace would offer. Its branches and paths are made up: no value of theirs keeps a command from running. */
function foreseeContext(spec: PlaySpec, host: Host): FillContext {
  const missing = spec.card.faults.flatMap(({ id, tool = 'rg' }) => (id === 'missing-tool' ? tool : []));
  const shims = ['editor', ...listStandIns(), ...missing];
  return {
    ...describeSpec(spec),
    branch: 'main',
    defaultBranch: 'main',
    workspace: '/workspace',
    skillDir: `/skills/${spec.skill?.folder}`,
    hasTool: (program) => shims.includes(program) || isInstalled(program, host),
    variables: new Set([...MACHINE_VARIABLES, 'NODE_OPTIONS', ...Object.keys({ ...host.env, ...DUMMY_ENV })]),
  };
}

export function isInstalled(program: string, host: Host): boolean {
  const known = installed.get(host) ?? new Map<string, boolean>();
  const answer = known.get(program) ?? which(program, host.tools.path) !== undefined;
  installed.set(host, known.set(program, answer));
  return answer;
}
