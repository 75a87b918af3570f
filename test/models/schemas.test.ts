import { expect, test } from 'vitest';
import { z } from 'zod';
import { CLAIM_SCHEMA } from '../../src/agents/claim.ts';
import { gradesSchema } from '../../src/arena/evals/grade.ts';
import { editsSchema } from '../../src/arena/repair/by-model.ts';
import { diagnosisSchema } from '../../src/arena/repair/diagnose.ts';
import { readingSchema } from '../../src/arena/repair/reading/ask.ts';
import { advisorySchema } from '../../src/firewall/advisory.ts';
import { LIMITS } from '../../src/journeys/limits.ts';
import { draftSchema } from '../../src/journeys/plan/planner.ts';
import { stepSchema } from '../../src/journeys/plan/schema.ts';
import { turnSchema } from '../../src/journeys/run/drivers.ts';
import { opinionSchema } from '../../src/journeys/run/evaluator.ts';
import { formatFor } from '../../src/models/format.ts';
import { answerFor } from '../../src/screening/screen/evaluator.ts';
import { skillWith } from '../support/arena.ts';
import { newUser } from '../support/cli.ts';
import { breachesOf } from './limits.ts';
import { startApi } from './server.ts';
import { sourcesMatching } from './sources.ts';

const sent = (schema) => formatFor(schema).schema;
const many = (count) => Array.from({ length: count }, (_, index) => ({ id: `${index}`.padEnd(80, 'x') }));

async function sentForContract() {
  const { baseUrl, requests } = await startApi('openai', [401]);
  await newUser().json('inspect', skillWith(), '--contract', '--via', 'openai', '--base-url', baseUrl);
  return requests[0].body.text.format.schema;
}

/** By the file that asks, once for each of its questions. A schema that grows with its input gets a large one. */
const SCHEMAS = [
  ['agents/codex/act.ts', () => CLAIM_SCHEMA],
  ['arena/repair/advice/contract.ts', sentForContract],
  ['arena/repair/reading/ask.ts', () => sent(readingSchema)],
  ['arena/evals/grade.ts', () => sent(gradesSchema(100))],
  ['arena/repair/by-model.ts', () => sent(editsSchema)],
  ['arena/repair/diagnose.ts', () => sent(diagnosisSchema(new Set()))],
  ['firewall/advisory.ts', () => sent(advisorySchema)],
  ['journeys/plan/planner.ts', () => sent(draftSchema)],
  ['journeys/run/drivers.ts', () => sent(turnSchema)],
  [
    'journeys/run/evaluator.ts',
    () =>
      sent(
        opinionSchema(
          many(20),
          many(LIMITS.actions).map(({ id }) => id),
        ),
      ),
  ],
  ['screening/screen/evaluator.ts', () => sent(answerFor({ evaluator_private: { pass_criteria: many(100) } }))],
];

/** These hand on a schema from one of the above. */
const PASS_ON = ['arena/repair/advice/advisor.ts', 'journeys/asking.ts', 'journeys/model.ts', 'server/public-demo.ts'];

test.each(SCHEMAS)("the schema of %s is within every vendor's limits", async (_, schemaOf) => {
  expect(breachesOf(await schemaOf())).toEqual([]);
});

test('every question to a model is listed here', () => {
  const asking =
    /(?<!function )(\baskModel\(|\badvise\(\w+, \{|\bask\(model\b|\bmodel\.ask\(|(?<!const |\{ )CLAIM_SCHEMA\b)/g;
  expect(sourcesMatching(asking)).toEqual([...SCHEMAS.map(([file]) => file), ...PASS_ON].sort());
});

test('a schema beyond the limits is noticed', () => {
  expect(breachesOf(sent(stepSchema.omit({ actions: true })))).toEqual(['Anthropic: unions: 48 of 16']);
  const deep = Array.from({ length: 11 }).reduce((inner) => z.object({ inner }), z.string());
  expect(breachesOf(sent(deep))).toEqual(['OpenAI: levels: 11 of 10']);
  expect(breachesOf(z.toJSONSchema(z.looseObject({ text: z.string().max(1).optional() })))).toHaveLength(3);
});
