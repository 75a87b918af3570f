import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startApi } from '../models/server.ts';
import { publicDemo } from './public-demo.ts';

test("a model that the operator names plans a visitor's criterion, a run is cancelled, and health follows the disk", async () => {
  const step = { id: 'look', instruction: 'Look at the page.', checkpoint: true, retryLimit: 0 };
  const drafted = { objective: 'See the price.', preconditions: ['The shop is up.'], steps: [step] };
  const api = await startApi('openai', [JSON.stringify(drafted), () => {}, 404, 404]);
  const { user, ask, refused, run, until } = await publicDemo(
    {},
    '--via',
    'openai',
    '--model',
    'm',
    '--base-url',
    api.baseUrl,
  );
  const plan = await ask('journey-plans', {
    case: '06',
    input: { story: 'As a shopper, I look.', criterion: 'The price is shown.' },
  });
  expect(plan).toMatchObject({ author: 'model', demo: { scripted: false }, tokens: { total: 110 } });
  const id = await run(plan, { model: true });
  await until(id, () => api.requests.length === 2);
  expect(JSON.stringify(api.requests)).not.toContain('defective');
  await ask(`journeys/${id}/cancel`, {});
  await until(id, ({ status }) => status === 'cancelled');
  expect(await refused(`journeys/${id}/cancel`, {})).toBe('409 not-running');
  const failed = await until((await ask(`journey-plans/${plan.id}/run`, { model: true })).id, ({ error }) => !!error);
  expect(failed.error.message).toContain("The demo's model gave no usable answer");
  expect(JSON.stringify(failed)).not.toContain('Not for');
  expect((await ask('health')).status).toBe('ok');
  rmSync(user.store, { recursive: true });
  expect(await refused('health')).toBe('503 unhealthy');
});
