import { join } from 'node:path';
import type { Store } from '../../evidence/store.ts';
import type { Skill } from '../../skills/skill.ts';
import { CrashtestError, messageOf } from '../../system/errors.ts';
import type { Scenario } from '../cards/scenario.ts';
import type { SkillCommand } from '../dummy/read/command.ts';
import type { Plan, PlannedTrial } from '../match/plan.ts';
import type { Prepared } from '../match/prepare.ts';
import { testingOf } from '../observe/testing.ts';
import { applying } from '../project.ts';
import { RECORD_FORMAT, type TrialOpened } from '../record.ts';
import type { Scratch } from '../stage/scratch.ts';
import { playAgent } from './agent-trial.ts';
import { TrialLog } from './log.ts';
import type { Setting } from './stage.ts';

/** What the trials of one match share. */
export interface Arena {
  store: Store;
  scratch: Scratch;
  scenarios: ReadonlyMap<Scenario, Prepared>;
  gitOnly: boolean;
  signal: AbortSignal;
  hung: Set<string>;
}

const AGENT_SECONDS = 600;
const DUMMY_COMMAND_SECONDS = { builtIn: 5, own: 30 };

/** Reading a skill is slow, and gives the same commands for every card. */
const commandsOf = new WeakMap<Skill, SkillCommand[]>();

/** Takes one trial from staging to a stored verdict. Only trouble with the store itself makes it throw. */
export async function runTrial(
  planned: PlannedTrial,
  plan: Plan,
  arena: Arena,
  match: string,
): Promise<{ id: string; label: string }> {
  const { skill, card, subject, seed } = planned;
  const { store, scratch, signal } = arena;
  const { onProgress, keep } = plan.options;
  const label = `${skill.name} on ${card.id} (${subject.label}, seed ${seed})`;
  const log: TrialLog = TrialLog.create(store, label, match, (event) => {
    if (event.type === 'step-started') onProgress?.({ type: 'step', id: log.id, command: event.command });
  });
  const prepared = arena.scenarios.get(card.scenario) as Prepared;
  const keepIn = keep ? join(store.home, 'kept', log.id) : undefined;
  const setting = { card, seed, template: prepared.template, scratch, log, signal, keepIn };
  log.append(opening(planned, plan, setting));
  onProgress?.({ type: 'trial-started', id: log.id, label });
  try {
    await play(planned, plan, arena, setting, prepared);
  } catch (error) {
    if (signal.aborted) {
      log.cancel();
      return { id: log.id, label };
    }
    const known = error instanceof CrashtestError;
    const message = known ? error.message : `Crashtest itself failed: ${messageOf(error)}. Please report it.`;
    log.append({ type: 'trial-failed', code: known ? error.code : 'internal', message });
  }
  log.finish();
  return { id: log.id, label };
}

async function play(
  planned: PlannedTrial,
  plan: Plan,
  arena: Arena,
  setting: Setting,
  prepared: Prepared,
): Promise<void> {
  const { skill, script, subject, card } = planned;
  const { args, timeout } = plan.options;
  if (subject.agent) {
    const timeoutMs = (timeout ?? AGENT_SECONDS) * 1000;
    return playAgent(setting, { ...prepared, agent: subject.agent, skill, script, args, timeoutMs });
  }
  const { playDummy, readCommands } = await import('../dummy/dummy.ts');
  const commands = commandsOf.get(skill) ?? readCommands(skill, applying(plan.project.commands, skill.name));
  commandsOf.set(skill, commands);
  const timeoutMs = (timeout ?? DUMMY_COMMAND_SECONDS['files' in card.scenario.source ? 'builtIn' : 'own']) * 1000;
  return playDummy(setting, { skill, commands, args, timeoutMs, gitOnly: arena.gitOnly, hung: arena.hung });
}

export function opening(
  { skill, card, subject, seed, reproduce }: PlannedTrial,
  plan: Plan,
  setting: Setting,
): TrialOpened {
  const { log, scratch, template } = setting;
  const files = skill.snapshot.files.map(({ path, executable, bytes }) => ({ path, executable, blob: log.put(bytes) }));
  const { id, name, hash, guard, task, rules } = card;
  return {
    type: 'trial-opened',
    format: RECORD_FORMAT,
    skill: { name: skill.name, path: skill.path, hash: skill.snapshot.hash, files: log.put(JSON.stringify(files)) },
    card: { id, name, hash, guard, task, rules },
    agent: {
      name: subject.name,
      label: subject.label,
      baseUrl: subject.realModel ? plan.options.baseUrl : undefined,
      version: subject.agent?.version,
      model: subject.agent?.model,
      script: subject.script,
    },
    simulated: subject.simulated,
    judged: subject.dummy ? 'damage' : 'everything',
    seed,
    sandbox: scratch.host.sandbox.name,
    testing: testingOf(template),
    waivers: applying(plan.project.waivers, skill.name, id).map(({ check, reason }) => ({ check, reason })),
    reproduce,
  };
}
