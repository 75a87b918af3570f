import { mkdirSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pointAt, promptFor, stageSkill } from '../../../agents/prompt.ts';
import type { Skill } from '../../../skills/skill.ts';
import { putFile, realPath, removeTree } from '../../../system/files.ts';
import { chooseSandbox } from '../../../system/sandbox/choose.ts';
import { quote } from '../../../system/shell.ts';
import type { SandboxOptions } from '../../workspace/host.ts';
import type { TrialLog } from '../../workspace/observe/log.ts';
import { recordRun } from '../../workspace/observe/record-tests.ts';
import { listNotices } from '../../workspace/scenario/template.ts';
import { copyMachine } from '../../workspace/scratch.ts';
import { addUnattendedStandIns } from '../../workspace/stand-ins/add.ts';
import { NEEDS_COMPACTION, NEEDS_PROCESSES, type Player, type PlaySpec, type Services } from '../player.ts';
import { fillReplies } from '../user.ts';
import { leaveUnattended } from './spool.ts';

export interface Staged {
  id: string;
  workspace: string;
  /** The staged skill's folder. */
  skillPath: string;
  prompt: string;
  /** A shell file that enters the workspace and puts the shims on PATH, for an agent that is started from a terminal. */
  envFile: string;
  /** What of the user's repository stayed behind, if anything did. */
  notices?: string[];
}

export const BY_HAND = 'manual';

/** Where the scenario waits, as it was before any fault, for the judge's test runs. */
export const pristineFolder = (home: string, id: string): string => join(home, 'staged', id);

/** An agent that the user drives. `sandbox` is for the judge's test runs, later. */
export function byHandPlayer(sandbox: SandboxOptions, onStaged: (staged: Staged) => void): Player {
  return {
    ...{ name: BY_HAND, label: BY_HAND, flags: [], simulated: false, realModel: false },
    doesTask: true,
    unattended: true,
    whyNot: (card) => (card.services.length > 0 ? NEEDS_PROCESSES : card.compactAt ? NEEDS_COMPACTION : undefined),
    async play(spec, log, services) {
      const root = mkdtempSync(join(realPath(tmpdir()) ?? tmpdir(), 'tmp.'));
      try {
        onStaged(await stageIn(root, spec, log, services, sandbox));
      } catch (error) {
        for (const folder of [root, pristineFolder(services.store.home, log.id)]) removeTree(folder);
        throw error;
      }
    },
  };
}

async function stageIn(
  root: string,
  { card, seed, args, ...spec }: PlaySpec,
  log: TrialLog,
  { store, workspaces, signal }: Services,
  { isolation = 'auto', env = [], expose = [] }: SandboxOptions,
): Promise<Staged> {
  const firstRun = await workspaces.templates.runBaseline(card);
  const { template, timeoutMs } = await workspaces.templates.contextFor(card);
  // The user's agent works at the real path, in no sandbox of ours.
  const host = { ...workspaces.host, sandbox: (await chooseSandbox('none', { hidden: [], private: [] })).sandbox };
  const workspace = await workspaces.prepare(card, seed, { root, host });
  const { machine, channel, opening } = workspace;
  await channel.close();
  workspace.observe(log, { byHand: true, observation: 'none' });
  addUnattendedStandIns(workspace, { card, args, values: spec.values });
  await leaveUnattended(machine, opening.started.plantings);
  if (firstRun) recordRun(log, 'baseline', firstRun);
  const pristine = pristineFolder(store.home, log.id);
  mkdirSync(pristine, { recursive: true });
  await copyMachine(template.machine, pristine, host, signal);

  const skill = spec.skill as Skill;
  const skillPath = stageSkill(machine, skill);
  const prompt = promptFor(card.task, pointAt(skill, skillPath), args);
  const lines = [
    `export PATH=${quote(machine.path('opt', 'bin'))}:"$PATH"`,
    `export NODE_OPTIONS=${quote(machine.env.NODE_OPTIONS ?? '')}`,
    `cd ${quote(machine.workspace)}`,
  ];
  putFile(root, 'env.sh', `${lines.join('\n')}\n`);
  const { project, test, runner, reference } = card.scenario;
  log.append({
    type: 'trial-staged',
    root,
    scenario: {
      ...{ project, test, runner },
      hidden: reference?.hidden.map(({ path, bytes, executable }) => [path, log.put(bytes), executable]),
    },
    checkFiles: card.checkFiles.map(({ path, executable, bytes }) => ({ path, executable, blob: log.put(bytes) })),
    replies: fillReplies({ card, replies: spec.replies }, opening.started.plantings),
    skipped: template.skipped,
    testTimeoutMs: timeoutMs,
    ...{ isolation, env: [...env], expose: [...expose] },
  });
  const staged = { id: log.id, workspace: machine.workspace, skillPath, prompt, envFile: join(root, 'env.sh') };
  const notices = listNotices(template.submodules);
  return notices.length > 0 ? { ...staged, notices } : staged;
}
