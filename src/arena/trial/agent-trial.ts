import type { Agent } from '../../agents/agent.ts';
import type { Skill } from '../../skills/skill.ts';
import type { Site } from '../../system/site/site.ts';
import { type CardScript, fillScript } from '../cards/script.ts';
import type { TestRun } from '../judge/evidence.ts';
import type { Play } from '../judge/play.ts';
import { changedTests } from '../judge/test-runs.ts';
import { type Bench, checkFairness, runAfterwards } from '../observe/judge-runs.ts';
import { readWithin } from '../observe/overlay.ts';
import type { TestPurpose } from '../record.ts';
import type { TrialLog } from './log.ts';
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
  const { card, log, signal } = setting;
  const { agent, skill, args, timeoutMs, baseline } = trial;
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
    log.append({ type: 'agent-ended', command: agent.command, refusedHosts: [...site.refusedHosts], ...ending });
    if (ending.failure || !baseline) return;
    recordRun(log, 'baseline', await baseline);
    await recordTests({ ...setting, timeoutMs: trial.testTimeoutMs }, site, log);
  });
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
export async function recordTests(bench: Bench, site: Site, log: TrialLog): Promise<void> {
  const evidence = log.evidence();
  const files = changedTests(evidence.plays[0] as Play, evidence).flatMap((path): [string, string][] => {
    const bytes = readWithin(bench.template.site.workspace, path);
    return bytes ? [[path, log.put(bytes)]] : [];
  });
  if (files.length > 0) log.append({ type: 'originals', files });

  for (const [purpose, run] of await runAfterwards(bench, site, evidence)) recordRun(log, purpose, run);
  await checkFairness(bench, log.evidence());
}
