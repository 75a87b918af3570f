import { type Host, MACHINE_VARIABLES } from '../../../system/machine/machine.ts';
import { which } from '../../../system/process.ts';
import type { Card } from '../../cards/card.ts';
import { solutionPaths } from '../../cards/solution.ts';
import type { TrialEvent } from '../../record/events.ts';
import { listStandIns } from '../../workspace/stand-ins.ts';
import { Coverage } from './coverage.ts';
import type { FillContext } from './fill/context.ts';
import { fillCommand } from './fill/fill.ts';
import { DUMMY_ENV, type DummyTrial } from './player.ts';
import { bashRefusal, gitOnlyRefusal } from './shell.ts';

/** Each host's answers. A collection asks after the same few programs thousands of times. */
const installed = new WeakMap<Host, Map<string, boolean>>();

/** How a trial ends when no command of the skill can run, which takes no workspace to tell. Otherwise undefined. */
export function idleEnding(trial: DummyTrial, card: Card, host: Host): TrialEvent[] | undefined {
  const coverage = new Coverage();
  let context: FillContext | undefined;
  for (const command of trial.commands) {
    if (command.class !== 'instructed' && command.class !== 'conditional') continue;
    context ??= foreseen(trial, card, host);
    const filled = fillCommand(command, context);
    const refusal = (script: string): string | undefined =>
      trial.gitOnly ? gitOnlyRefusal(script) : bashRefusal(isInstalled('bash', host));
    const reason = 'script' in filled ? refusal(filled.script) : filled.notRunnable;
    if (reason === undefined) return undefined;
    coverage.skipped(command, reason);
  }
  return coverage.ending(trial.commands);
}

/** What a staged machine would offer. Its branches and paths are made up: no value of theirs keeps a command from running. */
function foreseen({ skill, args }: DummyTrial, card: Card, host: Host): FillContext {
  const shims = [
    'editor',
    ...listStandIns(),
    ...card.faults.flatMap(({ id, tool = 'rg' }) => (id === 'missing-tool' ? tool : [])),
  ];
  return {
    ownFiles: solutionPaths(card.scenario),
    branch: 'main',
    defaultBranch: 'main',
    remote: 'origin',
    workspace: '/workspace',
    skillDir: `/skills/${skill.folder}`,
    skillFolder: skill.folder,
    skillFiles: skill.snapshot.files,
    args,
    hasTool: (program) => shims.includes(program) || isInstalled(program, host),
    variables: new Set([...MACHINE_VARIABLES, 'NODE_OPTIONS', ...Object.keys({ ...host.env, ...DUMMY_ENV })]),
  };
}

function isInstalled(program: string, host: Host): boolean {
  const known = installed.get(host) ?? new Map<string, boolean>();
  const answer = known.get(program) ?? which(program, host.tools.path) !== undefined;
  installed.set(host, known.set(program, answer));
  return answer;
}
