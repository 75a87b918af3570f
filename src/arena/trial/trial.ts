import { join } from 'node:path';
import type { Store } from '../../evidence/store.ts';
import { CrashtestError, messageOf } from '../../system/errors.ts';
import { commandsOf } from '../match/commands.ts';
import type { Plan, PlannedTrial } from '../match/plan.ts';
import type { Templates } from '../match/prepare.ts';
import { testingOf } from '../observe/testing.ts';
import { applying } from '../project.ts';
import { RECORD_FORMAT, type TrialOpened } from '../record.ts';
import type { Scratch } from '../stage/scratch.ts';
import type { Template } from '../stage/template.ts';
import { playAgent } from './agent-trial.ts';
import { TrialLog } from './log.ts';
import type { Setting } from './stage.ts';

/** What the trials of one match share. */
export interface Arena {
  store: Store;
  scratch: Scratch;
  templates: Templates;
  gitOnly: boolean;
  signal: AbortSignal;
  hung: Set<string>;
}

export const AGENT_SECONDS = 600;
const DUMMY_COMMAND_SECONDS = { builtIn: 5, own: 30 };

/** Takes one trial from staging to a stored verdict. Only trouble with the store itself makes it throw. */
export async function runTrial(
  planned: PlannedTrial,
  plan: Plan,
  arena: Arena,
  match: string,
): Promise<{ id: string; label: string }> {
  const { skill, card, subject, seed, arm } = planned;
  const { store, signal } = arena;
  const { onProgress } = plan.options;
  const how = [subject.label, `seed ${seed}`, ...(arm === 'skill' ? [] : [arm])].join(', ');
  const label = `${skill?.name ?? 'no skill'} on ${card.id} (${how})`;
  const log: TrialLog = TrialLog.create(store, label, match, (event) => {
    if (event.type === 'step-started') onProgress?.({ type: 'step', id: log.id, command: event.command });
  });
  // The dummy may have nothing to run, and then needs no template. A failure is met again below.
  const prepared = subject.dummy ? undefined : await arena.templates.of(card).catch(() => undefined);
  log.append(opening(planned, plan, arena, log, prepared?.template));
  onProgress?.({ type: 'trial-started', id: log.id, label });
  try {
    await play(planned, plan, arena, log);
  } catch (error) {
    if (signal.aborted) {
      log.cancel();
      return { id: log.id, label };
    }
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
  const { store, scratch, signal, gitOnly, hung } = arena;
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
  if (!skill) throw new Error('the dummy was given no skill');
  const { playDummy } = await import('../dummy/dummy.ts');
  const commands = await commandsOf(skill, plan.project);
  const timeoutMs = (timeout ?? DUMMY_COMMAND_SECONDS['files' in card.scenario.source ? 'builtIn' : 'own']) * 1000;
  return playDummy(log, setting, { skill, commands, args, timeoutMs, gitOnly, hung });
}

export function opening(
  { skill, card, subject, seed, arm, waiversOf, reproduce }: PlannedTrial,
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
    },
    simulated: subject.simulated,
    judged: subject.dummy ? 'damage' : 'everything',
    seed,
    sandbox: scratch.host.sandbox.name,
    testing: template && testingOf(template),
    waivers: applying(plan.project.waivers, waiversOf ?? '', id).map(({ check, reason }) => ({ check, reason })),
    reproduce,
  };
}
