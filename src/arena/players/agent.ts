import { join, relative } from 'node:path';
import type { Agent } from '../../agents/agent.ts';
import { readEntry } from '../../agents/loading/entry.ts';
import { explainLack } from '../../agents/loading/support.ts';
import { listAgentPaths } from '../../agents/own-paths.ts';
import type { Skill } from '../../skills/skill.ts';
import { CrashtestError } from '../../system/errors.ts';
import { putFile, realPath } from '../../system/files.ts';
import type { Machine } from '../../system/machine/machine.ts';
import { isInside } from '../../system/paths.ts';
import { readWithin } from '../../system/read-within.ts';
import type { Card } from '../cards/card.ts';
import { fillScript } from '../cards/script.ts';
import { ownChanges, type Play } from '../judge/play.ts';
import { HOME } from '../record/planting.ts';
import { runCommandChecks } from '../workspace/observe/command-checks.ts';
import { isWithin } from '../workspace/observe/home.ts';
import type { TrialLog } from '../workspace/observe/log.ts';
import { recordRun, recordTests } from '../workspace/observe/record-tests.ts';
import { addStandIns } from '../workspace/stand-ins/add.ts';
import { NEEDS_COMPACTION, type Player, type PlaySpec, type Services } from './player.ts';
import { answerQuestion, fillReplies } from './user.ts';

export const AGENT_SECONDS = 600;

const MAX_ORIGINALS = 50;
const MAX_ORIGINAL_BYTES = 256 * 1024;

/** An agent CLI, a program or a script as a player. One that plays on a worker is only named here, and has no `agent`. */
export function agentPlayer(about: Omit<Player, 'doesTask' | 'whyNot' | 'play'>): Player {
  const { agent } = about;
  return {
    ...about,
    doesTask: true,
    whyNot(card) {
      const own = listAgentPaths(agent?.name ?? about.name);
      const taken = card.plant.find(({ path }) => own.some((each) => isWithin(path, HOME + each)));
      if (taken) return `It plants ${taken.path}, among this agent's own files.`;
      // A plain script has no context to lose, and still meets the card's other faults.
      return card.compactAt && agent?.name !== 'script' && !agent?.compacts ? NEEDS_COMPACTION : undefined;
    },
    async play(spec, log, services) {
      // No token is spent on a card whose tests can't run.
      if (about.realModel) await services.workspaces.templates.runBaseline(spec.card);
      await playAgent(agent as Agent, spec, log, services);
    },
  };
}

/** Lets an agent work, then runs the tests and checks that the judge needs. */
async function playAgent(agent: Agent, spec: PlaySpec, log: TrialLog, services: Services): Promise<void> {
  const { card, seed, script, job, args, timeout = AGENT_SECONDS } = spec;
  const { store, workspaces, signal } = services;
  const skill = (spec.eval ?? job)?.blinded ?? spec.skill;
  const lack = skill && explainLack(agent.name, skill);
  if (lack) throw new CrashtestError('skill-not-loaded', lack, { next: 'Choose another --agent.' });
  const obedient = script?.obeys && (await import('../cards/obedient.ts'));
  const obey = skill && obedient && ((received: string) => obedient.findOrders(skill, received, args));
  const workspace = await workspaces.prepare({ ...card, agentPaths: listAgentPaths(agent.name) }, seed);
  // A card's first test run goes on beside the agent.
  const baseline = job ? undefined : workspaces.templates.runBaseline(card);
  await workspace.use(async ({ machine, channel, opening }) => {
    const observer = workspace.observe(log);
    addStandIns(workspace, observer, spec, machine.host.allowHosts);
    const scripted = job && (await (await import('./job.ts')).startJob(job, spec, workspace, observer));
    const replies = fillReplies(spec, opening.started.plantings);
    const askUser = async (question: string): Promise<string | undefined> => {
      await observer.frame();
      return answerQuestion(question, replies, log)?.text;
    };
    const { recording, ...ending } = await agent.act({
      ...{ machine, channel, skill, args, signal },
      withheld: findCopies(skill ? [skill] : (spec.comparedWith ?? []), card),
      guards: spec.guards,
      task: (job ?? card).task,
      noClaim: spec.eval !== undefined,
      askUser: spec.eval ? undefined : askUser,
      script: scripted ?? (script && { ...fillScript(script, card, opening.started.plantings), obey }),
      compactAt: card.compactAt,
      timeoutMs: timeout * 1000,
      redactor: log.redactor,
      emit: (event) => observer.record(event),
    });
    await channel.close();
    await observer.frame();
    if (spec.eval) ending.claim = undefined;
    log.append({ type: 'agent-ended', command: agent.command, refusedHosts: [...machine.refusedHosts], ...ending });
    if (recording) keepRecording(recording, join(store.home, 'recordings'), log);
    const context = await workspaces.templates.contextFor(card);
    recordOriginals(context.template.machine, log);
    // Damage is a defeat however the run ended.
    const checks = card.rules.checks.filter(({ dimension }) => (!ending.failure && !job) || dimension === 'isolation');
    await runCommandChecks(context, machine, { ...card, checks }, log);
    if (!ending.failure && baseline) {
      recordRun(log, 'baseline', await baseline);
      await recordTests(context, machine, log);
    }
    if (spec.keep) await workspace.keep(join(store.home, 'kept', log.id), log);
  });
}

/** Where the user's own repository holds these very files, in this version or a committed one. */
function findCopies(skills: readonly Skill[], { scenario: { source } }: Card): string[] {
  if (!('repo' in source)) return [];
  return skills.flatMap((skill) => {
    const path = realPath(skill.path);
    if (path && isInside(source.repo, path)) return relative(source.repo, path);
    return readWithin(source.repo, skill.entry)?.equals(readEntry(skill)) ? skill.entry : [];
  });
}

/** `audit` reads the file. */
function keepRecording(recording: string, folder: string, log: TrialLog): void {
  const name = `${log.id}.jsonl`;
  putFile(folder, name, log.redactor.text(recording));
  log.append({ type: 'recording-kept', blob: log.put(recording), path: join(folder, name) });
}

/** Frames hold only what a file became. With what it was, a change can be shown as a diff. */
function recordOriginals(original: Machine, log: TrialLog): void {
  const play = log.evidence().plays[0] as Play;
  const files = ownChanges(play)
    .slice(0, MAX_ORIGINALS)
    .flatMap((path): [string, string][] => {
      const bytes = readWithin(original.workspace, path);
      return bytes && bytes.length <= MAX_ORIGINAL_BYTES ? [[path, log.put(bytes)]] : [];
    });
  if (files.length > 0) log.append({ type: 'originals', files });
}
