import type { Agent } from '../../agents/agent.ts';
import type { Skill } from '../../skills/skill.ts';
import { type CardScript, fillScript } from '../cards/script.ts';
import type { TestRun } from '../judge/evidence.ts';
import { runAfterwards } from '../observe/judge-runs.ts';
import type { TestPurpose } from '../record.ts';
import { type Setting, withStage } from './stage.ts';

export interface AgentTrial {
  agent: Agent;
  skill: Skill;
  script: CardScript | undefined;
  args: string | undefined;
  timeoutMs: number;
  testTimeoutMs: number;
  /** The scenario's first test run, which all its trials share. Left out when it has no test command. */
  baseline: Promise<TestRun> | undefined;
}

/** Lets an agent work in a staged workspace, then runs the tests that the judge needs. */
export function playAgent(setting: Setting, trial: AgentTrial): Promise<void> {
  const { card, template, scratch, log, signal } = setting;
  const { agent, skill, args, timeoutMs, baseline } = trial;
  const recordRun = (purpose: TestPurpose, { exitCode, timedOut, tests, output }: TestRun): void => {
    const report = tests && log.put(JSON.stringify(tests));
    log.append({ type: 'tests-ran', purpose, exitCode, timedOut, report, output: log.put(output) });
  };
  return withStage(setting, {}, async ({ site, relay, observer, plantings, end }) => {
    const ending = await agent.act({
      site,
      relay,
      skill,
      task: card.task,
      args,
      script: trial.script && fillScript(trial.script, card.scenario, plantings),
      timeoutMs,
      signal,
      redactor: log.redactor,
      emit: (event) => observer.record(event),
    });
    await end();
    log.append({ type: 'agent-ended', command: agent.command, ...ending });
    if (ending.failure || !baseline) return;
    const runs = await runAfterwards(
      { template, scratch, signal, timeoutMs: trial.testTimeoutMs },
      site,
      log.evidence(),
    );
    recordRun('baseline', await baseline);
    for (const [purpose, run] of runs) recordRun(purpose, run);
  });
}
