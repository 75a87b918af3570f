import type { Approver } from '../../evidence/approval-events.ts';
import { approve, propose, reject } from '../../evidence/approvals.ts';
import { canonicalJson } from '../../evidence/canonical.ts';
import { allOf, lastOf } from '../../evidence/record.ts';
import type { Store } from '../../evidence/store.ts';
import { readEvents } from '../../evidence/validate.ts';
import { checkTarget } from '../browser/target.ts';
import { JOURNEY_FORMAT, type ModelAsked, PLAN_RECORD, type PlanEvent, type PlanOpened } from '../record.ts';
import { readPlan, titleOf } from '../results.ts';
import type { PlanResult } from '../types.ts';
import { badPlan, checkHostname, mistakeIn, parseValue } from './check.ts';
import { type Plan, planSchema } from './schema.ts';

export interface PlanOptions {
  allowLocal?: boolean | undefined;
}

/** What approval binds. The order of keys and the layout of a file play no part. */
export const planBytes = (plan: Plan): Buffer => Buffer.from(canonicalJson(plan));

function checked(value: unknown, { allowLocal = false }: PlanOptions): Plan {
  const plan = parseValue(planSchema, value);
  checkTarget(plan.url, allowLocal);
  checkHostname(plan, plan.url);
  const mistake = mistakeIn(plan);
  if (mistake) throw badPlan(mistake.path, mistake.problem);
  return plan;
}

export function storePlan(
  store: Store,
  plan: Plan,
  origin: Omit<PlanOpened, 'type' | 'format'>,
  asked: ModelAsked[] = [],
  scope: string = crypto.randomUUID(),
): PlanResult {
  const events: PlanEvent[] = [{ type: 'plan-opened', format: JOURNEY_FORMAT, ...origin }, ...asked];
  const proposal = {
    kind: PLAN_RECORD.kind,
    title: titleOf(plan),
    parent: null,
    scope,
    bytes: planBytes(plan),
    events,
  };
  return readPlan(store, propose(store, proposal));
}

/** Stores a plan that a person wrote. Nothing runs until its hash is approved. */
export function proposePlan(store: Store, value: unknown, options: PlanOptions = {}): PlanResult {
  return storePlan(store, checked(value, options), { author: 'user', simulated: false });
}

/** A new plan, with its own id and hash. It supersedes the old one, if that is still pending. */
export function editPlan(store: Store, id: string, value: unknown, options: PlanOptions = {}): PlanResult {
  const old = readPlan(store, id);
  const events = readEvents(store, PLAN_RECORD, old.id);
  const origin = { author: 'user', simulated: old.simulated, edits: old.id } as const;
  // It still cost what its first draft did.
  return storePlan(
    store,
    checked(value, options),
    origin,
    allOf(events, 'model-asked'),
    lastOf(events, 'proposed')?.scope,
  );
}

export function approvePlan(store: Store, prefix: string, hash: string, by: Approver): PlanResult {
  const { id } = readPlan(store, prefix);
  approve(store, id, hash, by).close('finished', 'approved');
  return readPlan(store, id);
}

export function rejectPlan(store: Store, prefix: string, reason?: string): PlanResult {
  const { id } = readPlan(store, prefix);
  reject(store, id, reason);
  return readPlan(store, id);
}
