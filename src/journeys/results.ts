import { decisionOf } from '../evidence/approval-events.ts';
import { allOf, lastOf, type RecordInfo, type RecordKind, type Records } from '../evidence/record.ts';
import { readEvents, readStored } from '../evidence/validate.ts';
import { CrashtestError } from '../system/errors.ts';
import { damaged, jsonBlob, judge, judgeSteps } from './judge/judge.ts';
import type { Plan } from './plan/schema.ts';
import {
  type ModelAsked,
  type Phase,
  PLAN_KIND,
  PLAN_RECORD,
  RUN_KIND,
  RUN_RECORD,
  type RunStatus,
  type Tokens,
} from './record.ts';
import type { PlanResult, RunResult } from './types.ts';

const STATUSES = { pass: 'passed', fail: 'failed', blocked: 'blocked', inconclusive: 'inconclusive' } as const;

export const titleOf = (plan: Plan): string => plan.objective;

function find(records: Records, id: string, kind: RecordKind, what: string): RecordInfo {
  const info = records.find(id);
  if (info.kind === kind) return info;
  throw new CrashtestError('wrong-kind', `${info.id} is a ${info.kind} record, not ${what}.`, {
    next: 'Run `crashtest list` to see the ids.',
  });
}

function tokensOf(asked: readonly ModelAsked[], phase: Phase): Tokens {
  const sum = (part: keyof Tokens): number =>
    asked.reduce((total, event) => total + (event.phase === phase ? (event.tokens?.[part] ?? 0) : 0), 0);
  return { input: sum('input'), cached: sum('cached'), output: sum('output'), total: sum('total') };
}

export function readPlan(records: Records, prefix: string): PlanResult {
  const { id, state } = find(records, prefix, PLAN_KIND, "a journey's plan");
  const events = readEvents(records, PLAN_RECORD, id);
  const [opened, proposed] = [lastOf(events, 'plan-opened'), lastOf(events, 'proposed')];
  if (!opened || !proposed) throw damaged('The plan was never stored whole.');
  return {
    id,
    kind: PLAN_KIND,
    state,
    decision: decisionOf(events),
    approvedBy: lastOf(events, 'approved')?.by,
    planHash: proposed.hash,
    plan: jsonBlob<Plan>(records.blob, proposed.hash, 'plan'),
    author: opened.author,
    simulated: opened.simulated,
    edits: opened.edits,
    tokens: tokensOf(allOf(events, 'model-asked'), 'planner'),
    runs: records
      .children(id)
      .flatMap((run) => (run.kind === RUN_KIND ? { id: run.id, state: run.state, outcome: run.outcome } : [])),
  };
}

/** A run as far as it has got. The verdict is worked out from the evidence each time. */
export function readRun(records: Records, prefix: string): RunResult {
  const { id, parent, createdAt, state: listed } = find(records, prefix, RUN_KIND, "a journey's run");
  const stored = readStored(records, RUN_RECORD, id);
  const events = stored.map(({ body }) => body);
  const opened = lastOf(events, 'journey-opened');
  if (!opened || !parent) throw damaged('The journey has no start.');
  const { type, format, ...settings } = opened;
  const plan = jsonBlob<Plan>(records.blob, opened.planHash, 'plan');
  const state = lastOf(events, 'closed')?.state ?? listed;
  const { steps, evaluation } = lastOf(events, 'judged')
    ? judge(plan, events, records.blob)
    : { steps: judgeSteps(plan, events, records.blob), evaluation: undefined };
  const killed = { status: 'error', code: 'interrupted', message: 'Its process ended before it did.' } as const;
  const stopped = lastOf(events, 'journey-stopped') ?? (state === 'interrupted' ? killed : undefined);
  const live: RunStatus = lastOf(events, 'browser-opened') ? 'running' : 'queued';
  // A replay asks no planner, so the plan's cost is not its own.
  const planning = opened.mode === 'run' ? readEvents(records, PLAN_RECORD, parent) : [];
  const asked = [...allOf(planning, 'model-asked'), ...allOf(events, 'model-asked')];
  return {
    id,
    kind: RUN_KIND,
    state,
    createdAt,
    status: evaluation ? STATUSES[evaluation.status] : (stopped?.status ?? live),
    planId: parent,
    ...settings,
    urlChanged: opened.url !== plan.url,
    plan,
    steps,
    actions: stored.flatMap(({ at, body }) => {
      if (body.type !== 'acted') return [];
      const { type, ...action } = body;
      return { ...action, timestamp: at };
    }),
    evaluation,
    error: stopped && { code: stopped.code, message: stopped.message },
    refused: lastOf(events, 'browser-closed')?.refused ?? [],
    tokens: {
      planner: tokensOf(asked, 'planner'),
      executor: tokensOf(asked, 'executor'),
      evaluator: tokensOf(asked, 'evaluator'),
    },
    models: [...new Map(asked.map(({ phase, via, model }) => [phase, { phase, via, model }])).values()],
    durationMs: Date.parse(stored.at(-1)?.at ?? createdAt) - Date.parse(createdAt),
  };
}
