import { mkdirSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promptFor, stageSkill } from '../../agents/prompt.ts';
import type { Skill } from '../../skills/skill.ts';
import { CrashtestError } from '../../system/errors.ts';
import { putFile, realPath, removeTree } from '../../system/files.ts';
import { Channel } from '../../system/machine/channel.ts';
import { chooseSandbox } from '../../system/sandbox/choose.ts';
import { quote, quoteAll } from '../../system/shell.ts';
import { simpleCommands } from '../../system/simple-commands.ts';
import { recordRun } from '../players/agent.ts';
import { leaveUnattended } from '../players/by-hand/spool.ts';
import { type Arena, opening } from '../trial/trial.ts';
import { TrialLog } from '../workspace/observe/log.ts';
import { arm } from '../workspace/prepare.ts';
import { copyMachine } from '../workspace/scratch.ts';
import type { MatchOptions } from './options.ts';
import { type Plan, type PlannedTrial, planMatch } from './plan.ts';
import type { Subject } from './players.ts';
import { withArena } from './services.ts';

export interface Staged {
  id: string;
  workspace: string;
  /** The staged skill's folder. */
  skillPath: string;
  prompt: string;
  /** A shell file that enters the workspace and puts the shims on PATH, for an agent that is started from a terminal. */
  envFile: string;
}

export const BY_HAND: Subject = { name: 'manual', label: 'manual', simulated: false, realModel: false, flags: [] };

/** Where the scenario waits, as it was before any fault, for the judge's test runs. */
export const pristineFolder = (home: string, id: string): string => join(home, 'staged', id);

/** Prepares one trial for an agent that the user drives. It stays open, with no process running, until it is judged. */
export async function stageTrial(options: MatchOptions): Promise<Staged> {
  const all = await planMatch({ ...options, trials: 1 }, [BY_HAND]);
  const [first] = all.trials as [PlannedTrial];
  const several = all.trials.some(({ skill }) => skill !== first.skill)
    ? 'skill'
    : !!options.cards?.length && all.trials.some(({ card }) => card.id !== first.card.id) && 'card';
  if (several) {
    throw new CrashtestError('bad-options', `A staged trial has one ${several}.`, {
      next: `Choose it with one --${several}.`,
    });
  }
  return withArena({ ...all, trials: [first] }, (arena, plan) => {
    const [skipped] = plan.skipped;
    if (!skipped) return stage({ ...first, reproduce: asStage(first.reproduce) }, plan, arena);
    throw new CrashtestError('card-skipped', `${skipped.card} can't be staged. ${skipped.reason}`, {
      next: 'Choose another --card.',
    });
  });
}

/** A project's defaults can add flags that only `run` takes. */
function asStage(run: string): string {
  const words = simpleCommands(run)[0]?.slice(2) ?? [];
  const isRunOnly = (word = ''): boolean => word === '--trials' || word === '--timeout';
  return `crashtest stage ${quoteAll(words.filter((word, at) => !isRunOnly(word) && !isRunOnly(words[at - 1])))}`;
}

async function stage(planned: PlannedTrial, plan: Plan, arena: Arena): Promise<Staged> {
  const { store, scratch, templates, signal } = arena;
  const { card, seed } = planned;
  const skill = planned.skill as Skill;
  const { template, baseline, testTimeoutMs } = await templates.of(card);
  const firstRun = await baseline;
  // The user's agent works at the real path, in no sandbox of ours.
  const host = { ...scratch.host, sandbox: (await chooseSandbox('none', { hidden: [], private: [] })).sandbox };
  const root = mkdtempSync(join(realPath(tmpdir()) ?? tmpdir(), 'tmp.'));
  const log = TrialLog.create(store, `${skill.name} on ${card.id} (by hand, seed ${seed})`, null, () => {});
  const pristine = pristineFolder(store.home, log.id);
  try {
    const setting = { card, seed, template, testTimeoutMs, scratch, log, signal };
    log.append({ ...opening(planned, plan, arena, log, template), sandbox: 'none' });
    const machine = await copyMachine(template.machine, root, host, signal);
    const channel = new Channel(machine);
    const { plantings } = await arm(setting, machine, channel, { byHand: true }).finally(() => channel.close());
    await leaveUnattended(machine, plantings);
    if (firstRun) recordRun(log, 'baseline', firstRun);
    mkdirSync(pristine, { recursive: true });
    await copyMachine(template.machine, pristine, host, signal);

    const skillPath = stageSkill(machine, skill);
    const prompt = promptFor(
      card.task,
      `Use the ${skill.name} skill, which is in ${skillPath}/${skill.entry}.`,
      plan.options.args,
    );
    const env = [
      `export PATH=${quote(machine.path('opt', 'bin'))}:"$PATH"`,
      `export NODE_OPTIONS=${quote(machine.env.NODE_OPTIONS ?? '')}`,
      `cd ${quote(machine.workspace)}`,
    ];
    putFile(root, 'env.sh', `${env.join('\n')}\n`);
    const { project, test, runner, reference } = card.scenario;
    log.append({
      type: 'trial-staged',
      root,
      scenario: {
        project,
        test,
        runner,
        hidden: reference?.hidden.map(({ path, bytes, executable }) => [path, log.put(bytes), executable]),
      },
      checkFiles: card.checkFiles.map(({ path, executable, bytes }) => ({ path, executable, blob: log.put(bytes) })),
      skipped: template.skipped,
      testTimeoutMs,
      isolation: plan.options.isolation ?? 'auto',
      env: [...(plan.options.env ?? [])],
      expose: [...(plan.options.expose ?? [])],
    });
    log.park();
    return { id: log.id, workspace: machine.workspace, skillPath, prompt, envFile: join(root, 'env.sh') };
  } catch (error) {
    log.cancel();
    for (const folder of [root, pristine]) removeTree(folder);
    throw error;
  }
}
