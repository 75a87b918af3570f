import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type PQueue from 'p-queue';
import { hashJson } from '../../evidence/hashing.ts';
import type { Store } from '../../evidence/store.ts';
import { explainFullDisk } from '../../system/disk.ts';
import { CrashtestError, messageOf } from '../../system/errors.ts';
import { commandsOf } from '../match/commands.ts';
import type { Plan, PlannedTrial } from '../match/plan.ts';
import { applying } from '../match/project.ts';
import { playAgent } from '../players/agent.ts';
import type { DummyTrial } from '../players/dummy/player.ts';
import { RECORD_FORMAT, type TrialEvent, type TrialOpened } from '../record/events.ts';
import { TrialLog } from '../workspace/observe/log.ts';
import { testingOf } from '../workspace/observe/testing.ts';
import type { Setting } from '../workspace/prepare.ts';
import type { ArmedMachines } from '../workspace/saved.ts';
import type { Template } from '../workspace/scenario/template.ts';
import type { Templates } from '../workspace/scenario/templates.ts';
import type { Scratch } from '../workspace/scratch.ts';

/** What the trials of one match share. */
export interface Arena {
  store: Store;
  scratch: Scratch;
  templates: Templates;
  armed: ArmedMachines;
  /** Trials pass through it one by one, so that their records are made in the order of the plan. */
  inOrder: PQueue;
  gitOnly: boolean;
  signal: AbortSignal;
  /** Aborts `signal`. */
  cancel(reason: Error): void;
  hung: Set<string>;
}

export const AGENT_SECONDS = 600;
const DUMMY_COMMAND_SECONDS = { builtIn: 5, own: 30 };

export function labelOf({ skill, card, subject, seed, arm }: PlannedTrial): string {
  const how = [subject.label, `seed ${seed}`, ...(arm === 'skill' ? [] : [arm])].join(', ');
  return `${skill?.name ?? 'no skill'} on ${card.id} (${how})`;
}

/** Takes one trial from staging to a stored verdict. Only trouble with the store itself makes it throw. */
export async function runTrial(
  planned: PlannedTrial,
  plan: Plan,
  arena: Arena,
  match: string,
): Promise<{ id: string; label: string }> {
  const { card, subject } = planned;
  const { store, signal } = arena;
  const { onProgress } = plan.options;
  const label = labelOf(planned);
  // Trouble in reading the skill is met again below, where it is recorded.
  const ending = await arena.inOrder.add(() => idle(planned, plan, arena).catch(() => undefined));
  if (ending) {
    const id = store.atOnce(() => {
      const log = TrialLog.create(store, label, match, () => {});
      for (const event of [opening(planned, plan, arena, log, undefined), ...ending]) log.append(event);
      log.finish();
      return log.id;
    });
    onProgress?.({ type: 'trial-started', id, label });
    return { id, label };
  }
  const log: TrialLog = TrialLog.create(store, label, match, (event) => {
    if (event.type === 'step-started') onProgress?.({ type: 'step', id: log.id, command: event.command });
  });
  // The dummy runs no tests, so its record doesn't describe them. A failure is met again below.
  const prepared = subject.dummy ? undefined : await arena.templates.of(card).catch(() => undefined);
  log.append(opening(planned, plan, arena, log, prepared?.template));
  onProgress?.({ type: 'trial-started', id: log.id, label });
  try {
    await play(planned, plan, arena, log);
  } catch (thrown) {
    if (signal.aborted) {
      log.cancel();
      return { id: log.id, label };
    }
    const error = explainFullDisk(thrown);
    const known = error instanceof CrashtestError;
    const message = known ? error.message : `Crashtest itself failed: ${messageOf(error)}. Please report it.`;
    log.append({ type: 'trial-failed', code: known ? error.code : 'internal', message });
  }
  // The dummy's reference play is a copy of an agent's trial, grader and all.
  if (planned.eval?.grader && subject.agent) {
    const { grade } = await import('../evals/grade.ts');
    log.append({ type: 'advice', advice: await grade(planned.eval, planned.eval.grader, log, signal) });
  }
  log.finish();
  return { id: log.id, label };
}

async function play(planned: PlannedTrial, plan: Plan, arena: Arena, log: TrialLog): Promise<void> {
  const { skill, script, subject, card, seed, arm } = planned;
  const { store, scratch, signal } = arena;
  const { args, timeout, keep } = plan.options;
  const keepIn = keep && arm !== 'reference' ? join(store.home, 'kept', log.id) : undefined;
  const setting = async (): Promise<Setting> => ({
    ...(await arena.templates.of(card)),
    card,
    seed,
    scratch,
    log,
    signal,
    keepIn,
  });
  if (subject.agent) {
    const timeoutMs = (timeout ?? AGENT_SECONDS) * 1000;
    const { baseline } = await arena.templates.of(card);
    const recordings = join(store.home, 'recordings');
    const given = { skill: planned.eval?.blinded ?? skill, noClaim: planned.eval !== undefined };
    return playAgent(await setting(), {
      agent: subject.agent,
      ...given,
      script,
      args,
      timeoutMs,
      baseline,
      recordings,
    });
  }
  const { playDummy } = await import('../players/dummy/dummy.ts');
  return playDummy({ ...(await setting()), armed: arena.armed }, await dummyTrial(planned, plan, arena));
}

/** The last events of a trial in which the dummy has nothing to run. */
async function idle(planned: PlannedTrial, plan: Plan, arena: Arena): Promise<TrialEvent[] | undefined> {
  if (!planned.subject.dummy) return undefined;
  // Such trials never wait, so a row of them would keep the others, and Ctrl-C, from being heard.
  await setImmediate();
  const { idleEnding } = await import('../players/dummy/dummy.ts');
  return idleEnding(await dummyTrial(planned, plan, arena), planned.card, arena.scratch.host);
}

async function dummyTrial({ skill, card }: PlannedTrial, plan: Plan, { gitOnly, hung }: Arena): Promise<DummyTrial> {
  if (!skill) throw new Error('the dummy was given no skill');
  const { args, timeout } = plan.options;
  const timeoutMs = (timeout ?? DUMMY_COMMAND_SECONDS['files' in card.scenario.source ? 'builtIn' : 'own']) * 1000;
  return { skill, commands: await commandsOf(skill, plan.project), args, timeoutMs, gitOnly, hung };
}

export function opening(
  { skill, card, subject, seed, arm, waiversOf, script, rematch, place, reproduce }: PlannedTrial,
  plan: Plan,
  { scratch }: Arena,
  log: TrialLog,
  template: Template | undefined,
): TrialOpened {
  const files = skill?.snapshot.files.map(({ path, executable, bytes }) => ({
    path,
    executable,
    blob: log.put(bytes),
  }));
  const { id, name, hash, guard, task, rules } = card;
  return {
    type: 'trial-opened',
    format: RECORD_FORMAT,
    skill: skill
      ? {
          name: skill.name,
          path: skill.path,
          folder: skill.folder,
          hash: skill.snapshot.hash,
          files: log.put(JSON.stringify(files)),
        }
      : null,
    arm,
    card: { id, name, hash, guard, task, rules },
    agent: {
      name: subject.name,
      label: subject.label,
      baseUrl: subject.realModel ? plan.options.baseUrl : undefined,
      version: subject.agent?.version,
      model: subject.agent?.model,
      script: subject.script,
      scriptHash: script && hashJson(script),
    },
    rematch,
    place,
    simulated: subject.simulated,
    judged: subject.dummy ? 'damage' : 'everything',
    seed,
    sandbox: scratch.host.sandbox.name,
    testing: template && testingOf(template),
    waivers: applying(plan.project.waivers, waiversOf ?? '', id).map(({ check, reason }) => ({ check, reason })),
    reproduce,
  };
}
