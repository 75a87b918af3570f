import { expect, test } from 'vitest';
import * as z from 'zod';
import { findCase, scriptedPlan } from '../../src/journeys/catalogue/cases.ts';
import { parseValue } from '../../src/journeys/plan/check.ts';
import { planSchema } from '../../src/journeys/plan/schema.ts';
import { draftSchema } from '../../src/journeys/review/draft.ts';
import { findNextStep } from '../../src/reports/views/repair-next.ts';
import { describe, parse } from '../../src/server/errors.ts';

function refusalOf(work) {
  try {
    return work();
  } catch (error) {
    const { status, code, message } = describe(error);
    return `${status} ${code} ${message}`;
  }
}

const plan = scriptedPlan(findCase('07'), 'https://shop.example/');
const withStep = (fields) => ({ steps: [{ ...plan.steps[0], checkpoint: true, ...fields }] });

test.each([
  [
    withStep({ expect: [{ text: 'a' }, { text: 'a'.repeat(1001) }] }),
    'Step 1, expectation 2, text: may have at most 1,000 characters.',
  ],
  [withStep({ blockedWhen: [{}] }), 'Step 1, "Blocked when" condition 1: needs a text, a role or a url.'],
  [withStep({ actions: [{ do: 'move', x: 1 }] }), 'Step 1, action 1, y: is missing.'],
  [withStep({ instruction: ' ' }), 'Step 1, instruction: is empty.'],
  // As JSON carries what is not a number.
  [{ waitSeconds: null }, 'Seconds to wait: must be a number.'],
  [{ story: 'Short' }, 'User story: needs at least 10 characters.'],
])("a plan's refusal names its field in words (%#)", (changes, message) => {
  expect(refusalOf(() => parseValue(planSchema, { ...plan, ...changes }))).toContain(`400 bad-plan ${message}`);
});

test.each([
  [z.object({ maxTokens: z.int().min(1) }), { maxTokens: 1.5 }, 'The token limit: must be a whole number.'],
  [z.object({ patchHash: z.string() }), {}, 'Patch hash: is missing.'],
  [z.object({ values: z.record(z.string(), z.string()) }), { values: { API_URL: 1 } }, 'Values, "API_URL": must be'],
  [draftSchema.partial(), { reproductionSteps: [] }, 'Steps to reproduce: needs at least 1 entry.'],
  [draftSchema.partial(), { reproductionSteps: ['a', ' '] }, 'Steps to reproduce, line 2: is empty.'],
  [draftSchema.partial(), { someKey: 1 }, 'The request: has no field "someKey".'],
])("a request's refusal names its field in words (%#)", (schema, body, message) => {
  expect(refusalOf(() => parse(schema, body))).toContain(`400 bad-request ${message}`);
});

test('every repair of your own that ended with no victory has a next step', () => {
  const movesOf = (outcome, more = {}) =>
    findNextStep({ status: 'approved', state: 'finished', comparison: outcome && { outcome }, ...more })?.moves;
  expect(movesOf('defeat')).toEqual(['build-on', 'edit']);
  expect(movesOf('inconclusive')).toEqual(['edit']);
  expect(movesOf('error')).toEqual(['again', 'edit']);
  expect(movesOf('error', { resumable: true })).toEqual(['edit', 'again']);
  for (const status of ['rejected', 'superseded']) expect(movesOf(undefined, { status })).toEqual(['edit', 'again']);
  for (const more of [{ imported: true }, { state: 'running' }, { status: 'pending' }])
    expect(movesOf('defeat', more)).toBeUndefined();
  expect(movesOf('victory')).toBeUndefined();
});
