import type * as z from 'zod';
import { explainIssues } from '../../skills/yaml-issues.ts';
import { CrashtestError } from '../../system/errors.ts';
import { explainField, nameField } from '../../system/form-errors.ts';
import { LIMITS } from '../limits.ts';
import { describeAction } from './describe.ts';
import { findUnmarked } from './paying.ts';
import { explainBan } from './policy.ts';
import { type JourneyInput, type Plan, SECRET, type Step } from './schema.ts';

export const DOCS = 'docs/journeys.md';

export function parseValue<T>(schema: z.ZodType<T>, value: unknown): T {
  const result = schema.safeParse(value, { reportInput: true });
  if (result.success) return result.data;
  const { issues } = result.error;
  // Only a program can send an unknown key, and it needs the key's own name.
  if (issues[0] && issues.every(({ code }) => code !== 'unrecognized_keys'))
    throw new CrashtestError('bad-plan', explainField(issues[0]), { next: 'Change it, and try again.' });
  const { path, problem, next } = explainIssues(issues, schema);
  throw badPlan(path, problem, next);
}

export function badPlan(path: readonly PropertyKey[], problem: string, next?: string): CrashtestError {
  const place = path.slice(0, path.findLastIndex((part) => typeof part === 'number') + 1);
  const step = place.length > 0 ? `${nameField(place)}: ` : '';
  return new CrashtestError('bad-plan', `${step}${problem.replace(/\.$/, '')}.`, {
    next: next ?? `Fix it as ${DOCS} describes.`,
  });
}

/** A step that only acts is judged by nothing, so its last action is evidence enough. */
export const isObserved = (step: Step): boolean =>
  step.checkpoint || Boolean(step.expect?.length || step.blockedWhen?.length) || step.actions?.length === 0;

export const findSecretNames = (value: unknown): string[] =>
  [...JSON.stringify(value).matchAll(SECRET)].map(([, name = '']) => name);

/** The first mistake that a schema can't see. */
export function mistakeIn(plan: Plan): { path: PropertyKey[]; problem: string } | undefined {
  if (!URL.canParse(plan.url))
    return { path: ['url'], problem: 'The URL must be a whole address, such as https://staging.example.com/' };
  let count = 1;
  for (const [index, step] of plan.steps.entries()) {
    const unknown = findSecretNames(step).find((name) => !plan.secrets?.includes(name));
    if (unknown) return { path: ['steps', index], problem: `The secret ${unknown} is not listed under \`secrets\`` };
    for (const [at, action] of (step.actions ?? []).entries()) {
      const why = explainBan(action, plan.url);
      if (why)
        return { path: ['steps', index, 'actions', at], problem: `${describeAction(action)} is refused: ${why}` };
    }
    if (step.pays !== undefined && !step.actions)
      return { path: ['steps', index, 'pays'], problem: '`pays` needs written `actions`, since a model never pays' };
    const unmarked = findUnmarked(step);
    if (unmarked)
      return { path: ['steps', index, 'actions', unmarked.at], problem: `${unmarked.problem}. ${unmarked.next}` };
    count += (step.actions?.length ?? 0) + Number(isObserved(step));
  }
  if (count <= LIMITS.actions) return undefined;
  return {
    path: ['steps'],
    problem: `This takes ${count} actions and observations, and a run may have ${LIMITS.actions}`,
  };
}

export function checkHostname({ allowedHostname }: JourneyInput, url: string): void {
  const { hostname } = new URL(url);
  if (allowedHostname === undefined || hostname === allowedHostname.toLowerCase()) return;
  throw new CrashtestError('wrong-host', `The plan allows only ${allowedHostname}, not ${hostname}.`, {
    next: 'Use a URL on that host, or edit the allowed hostname and approve the plan again.',
  });
}
