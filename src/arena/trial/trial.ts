import type PQueue from 'p-queue';
import { hashJson } from '../../evidence/hashing.ts';
import { describeLayout, listAllFiles } from '../../skills/beside/beside.ts';
import { describeOrigin } from '../../skills/kinds/kind.ts';
import { checkComplete } from '../../skills/left-out.ts';
import type { Skill } from '../../skills/skill.ts';
import { explainFullDisk } from '../../system/disk.ts';
import { attempt, CrashtestError, messageOf } from '../../system/errors.ts';
import { listRiskyCalls } from '../cards/stand-ins.ts';
import { readSkillCommands } from '../players/dummy/commands.ts';
import type { Services } from '../players/player.ts';
import {
  type CoveredCommand,
  RECORD_FORMAT,
  type Testing,
  type TrialEvent,
  type TrialOpened,
} from '../record/events.ts';
import { TrialLog } from '../workspace/observe/log.ts';
import { testingOf } from '../workspace/observe/testing.ts';
import { labelTrial, type TrialSpec } from './spec.ts';

export type TrialProgress =
  { type: 'trial-started'; id: string; label: string } | { type: 'step'; id: string; command: string };

export interface TrialServices extends Services {
  /** Trials pass through it one by one, so that their records are made in the order that they were asked for. */
  inOrder: PQueue;
  /** The record that the trials belong to. */
  parent?: string | undefined;
  onProgress?: ((progress: TrialProgress) => void) | undefined;
}

/** Takes one trial to a stored verdict, and gives its id. Only trouble with the store itself makes it throw. */
export async function runTrial(spec: TrialSpec, services: TrialServices): Promise<string> {
  const { player, card } = spec;
  const { store, workspaces, signal, onProgress, parent = null } = services;
  const label = labelTrial(spec);
  // Any trouble here is met again in the play, where it is recorded.
  const foreseen = await services.inOrder.add(() => foresee(spec, services).catch(() => undefined));
  if (foreseen) {
    const id = store.atOnce(() => {
      const log = TrialLog.create(store, label, parent, () => {});
      for (const event of [describeTrial(spec, services, log, undefined), ...foreseen]) log.append(event);
      log.finish();
      return log.id;
    });
    onProgress?.({ type: 'trial-started', id, label });
    return id;
  }
  const log: TrialLog = TrialLog.create(store, label, parent, (event) => {
    if (event.type === 'step-started') onProgress?.({ type: 'step', id: log.id, command: event.command });
  });
  const isTested = player.doesTask && !spec.job;
  const testing = isTested ? await workspaces.templates.of(card).then(testingOf, () => undefined) : undefined;
  log.append(describeTrial(spec, services, log, testing));
  onProgress?.({ type: 'trial-started', id: log.id, label });
  try {
    if (spec.skill) checkComplete(spec.skill);
    await player.play(spec, log, services);
    if (player.unattended) {
      log.park();
      return log.id;
    }
  } catch (error) {
    if (signal.aborted) {
      log.cancel();
      return log.id;
    }
    log.append({ type: 'trial-failed', ...explainFailure(error) });
  }
  if (spec.grader) log.append({ type: 'advice', advice: await spec.grader.grade(log, signal) });
  log.finish();
  return log.id;
}

export function explainFailure(thrown: unknown): { code: string; message: string } {
  const error = explainFullDisk(thrown);
  if (error instanceof CrashtestError) return { code: error.code, message: error.message };
  return { code: 'internal', message: `Crashtest itself failed: ${messageOf(error)}. Please report it.` };
}

async function foresee(spec: TrialSpec, { workspaces }: Services): Promise<TrialEvent[] | undefined> {
  if (spec.skill) checkComplete(spec.skill);
  return spec.player.foresee?.(spec, workspaces);
}

function describeTrial(spec: TrialSpec, services: Services, log: TrialLog, testing: Testing | undefined): TrialOpened {
  const { skill, player, script, arm, seed, rematch, place, waivers, reproduce } = spec;
  const { id, name, hash, guard, rules } = spec.card;
  const { task } = spec.job ?? spec.card;
  const guards = spec.guards?.map((each) => ({ ...storeSkill(each, log), entry: each.entry }));
  const riskyCalls = listRiskyCalls(spec.card);
  return {
    type: 'trial-opened',
    format: RECORD_FORMAT,
    skill: skill ? { ...storeSkill(skill, log), ...describeOrigin(skill) } : null,
    ...(arm === 'skill' && skill && player.doesTask && { commands: storeCommands(spec, log) }),
    ...(guards?.length && { guards }),
    card: { id, name, hash, guard, task, rules },
    ...(riskyCalls.length > 0 && { riskyCalls }),
    agent: {
      name: player.name,
      label: player.label,
      baseUrl: player.baseUrl,
      version: player.agent?.version,
      model: player.agent?.model,
      script: player.script,
      scriptHash: script && hashJson(script),
    },
    simulated: player.simulated,
    judged: spec.job ? 'agent-damage' : player.doesTask ? 'everything' : 'damage',
    confirming: spec.job?.confirming,
    sandbox: player.unattended ? 'none' : services.workspaces.host.sandbox.name,
    ...{ arm, seed, rematch, place, testing, waivers, reproduce },
  };
}

/** They only mark the skill's page, so trouble in reading them must not cost the trial. */
function storeCommands(spec: TrialSpec, log: TrialLog): string | undefined {
  const commands = attempt(() => readSkillCommands(spec))?.map(
    ({ file, line, text, class: kind, reason, form, hook }): CoveredCommand => ({
      ...{ file, line, text, class: kind, form, hook: hook?.event },
      ...{ ran: false, note: reason },
    }),
  );
  return commands && log.put(JSON.stringify(commands));
}

function storeSkill(skill: Skill, log: TrialLog): NonNullable<TrialOpened['skill']> {
  const { name, path, folder, snapshot, beside } = skill;
  const files = listAllFiles(skill).map(({ path, executable, bytes }, at) => ({
    path,
    executable,
    blob: log.put(bytes),
    ...(at >= snapshot.files.length && { beside: true }),
  }));
  const layout = beside && { beside: { hash: beside.hash, ...describeLayout(beside) } };
  return { name, path, folder, hash: snapshot.hash, ...layout, files: log.put(JSON.stringify(files)) };
}
