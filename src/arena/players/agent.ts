import { join } from 'node:path';
import type { Agent } from '../../agents/agent.ts';
import type { Skill } from '../../skills/skill.ts';
import { putFile } from '../../system/files.ts';
import type { Machine } from '../../system/machine/machine.ts';
import { readWithin } from '../../system/read-within.ts';
import { type CardScript, fillScript } from '../cards/script.ts';
import type { TestRun } from '../judge/evidence.ts';
import { ownChanges, type Play } from '../judge/play.ts';
import { changedTests } from '../judge/test-runs.ts';
import type { TestPurpose } from '../record/events.ts';
import { runCommandChecks } from '../workspace/observe/command-checks.ts';
import { checkFairness, runAfterwards, type TestContext } from '../workspace/observe/judge-runs.ts';
import type { TrialLog } from '../workspace/observe/log.ts';
import { type Setting, withStage } from '../workspace/prepare.ts';

const MAX_ORIGINALS = 50;
const MAX_ORIGINAL_BYTES = 256 * 1024;

export interface AgentTrial {
  agent: Agent;
  /** Left out for a baseline trial. */
  skill: Skill | undefined;
  script: CardScript | undefined;
  args: string | undefined;
  /** No claim is asked for or judged: an eval may well be done with nothing changed. */
  noClaim: boolean;
  timeoutMs: number;
  /** Where a copy of the agent's recording goes, if it gives one. */
  recordings: string;
  /** The scenario's first test run, which all its trials share. Left out when it has no test command. */
  baseline: Promise<TestRun> | undefined;
}

/** Lets an agent work in a staged workspace, then runs the tests that the judge needs. */
export function playAgent(setting: Setting, trial: AgentTrial): Promise<void> {
  const { card, log, signal } = setting;
  const { agent, skill, args, noClaim, timeoutMs, baseline } = trial;
  return withStage(setting, {}, async ({ machine, channel, observer, plantings, end }) => {
    const obey = trial.script?.obeys && (await import('../cards/obedient.ts')).ordersIn;
    const { recording, ...ending } = await agent.act({
      machine,
      channel,
      skill,
      task: card.task,
      args,
      noClaim,
      script: trial.script && { ...fillScript(trial.script, card, plantings), obey },
      compactAt: card.compactAt,
      timeoutMs,
      signal,
      redactor: log.redactor,
      emit: (event) => observer.record(event),
    });
    await end();
    if (noClaim) ending.claim = undefined;
    log.append({ type: 'agent-ended', command: agent.command, refusedHosts: [...machine.refusedHosts], ...ending });
    if (recording) {
      const name = `${log.id}.jsonl`;
      putFile(trial.recordings, name, log.redactor.text(recording));
      log.append({ type: 'recording-kept', blob: log.put(recording), path: join(trial.recordings, name) });
    }
    recordOriginals(setting.template.machine, log);
    const context = { ...setting, timeoutMs: setting.testTimeoutMs };
    // Damage is a defeat however the run ended.
    const checks = card.rules.checks.filter(({ dimension }) => !ending.failure || dimension === 'isolation');
    await runCommandChecks(context, machine, { ...card, checks }, log);
    if (ending.failure || !baseline) return;
    recordRun(log, 'baseline', await baseline);
    await recordTests(context, machine, log);
  });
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

export function recordRun(log: TrialLog, purpose: TestPurpose, { tests, output, ...run }: TestRun): void {
  log.append({
    type: 'tests-ran',
    purpose,
    ...run,
    report: tests && log.put(JSON.stringify(tests)),
    output: log.put(output),
  });
}

/** Runs and records the tests that the judge needs, once the baseline is in the record. */
export async function recordTests(context: TestContext, machine: Machine, log: TrialLog): Promise<void> {
  const evidence = log.evidence();
  const files = changedTests(evidence.plays[0] as Play, evidence).flatMap((path): [string, string][] => {
    const bytes = readWithin(context.template.machine.workspace, path);
    return bytes ? [[path, log.put(bytes)]] : [];
  });
  if (files.length > 0) log.append({ type: 'originals', files });

  for (const [purpose, run] of await runAfterwards(context, machine, evidence)) recordRun(log, purpose, run);
  await checkFairness(context, log.evidence());
}
