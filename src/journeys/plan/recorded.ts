import type { Records } from '../../evidence/record.ts';
import { CrashtestError } from '../../system/errors.ts';
import { RUN_KIND } from '../record.ts';
import { readPlan, readRun } from '../results.ts';
import type { PlanResult, RunResult } from '../types.ts';
import type { Plan } from './schema.ts';

export interface Recorded {
  source: PlanResult;
  /** With a run's actions in the steps that had none. A step that the run did not complete still has none. */
  plan: Plan;
  /** That run. */
  run?: string | undefined;
}

function fillActions({ plan, steps, actions }: RunResult): Plan {
  return {
    ...plan,
    steps: plan.steps.map((step, index) => {
      const { state, judgement } = steps[index] ?? {};
      // A blocked step's actions stop short, and would fail a site that is well.
      if (step.actions || (state !== 'done' && state !== 'stopped') || judgement?.status === 'blocked') return step;
      const done = actions.filter(({ stepId, error }) => stepId === step.id && error === undefined);
      return { ...step, actions: done.flatMap(({ action }) => action ?? []) };
    }),
  };
}

/** Given a plan, it takes the newest run that passed, or else the newest that was judged. */
export function readRecordedPlan(records: Records, id: string): Recorded {
  const named = records.find(id).kind === RUN_KIND ? readRun(records, id) : undefined;
  const source = readPlan(records, named?.planId ?? id);
  if (source.plan.steps.every(({ actions }) => actions)) return { source, plan: source.plan };
  // A replay that broke off holds less than the run that it came from.
  const origin = (run: RunResult): RunResult => (run.replays ? readRun(records, run.replays) : run);
  const judged = source.runs.filter(({ outcome }) => /^(pass|fail|blocked|inconclusive)$/.test(outcome ?? ''));
  const best = judged.findLast(({ outcome }) => outcome === 'pass') ?? judged.at(-1);
  const run = named ?? (best && readRun(records, best.id));
  return run ? { source, plan: fillActions(origin(run)), run: origin(run).id } : { source, plan: source.plan };
}

export function notRecorded({ source }: Recorded, step: string): CrashtestError {
  return new CrashtestError(
    'nothing-to-replay',
    `The step "${step}" has no written actions, and no run has recorded any.`,
    {
      next: `Run it once with \`crashtest journey run ${source.id.slice(0, 8)}\`, or write its \`actions\`.`,
    },
  );
}
