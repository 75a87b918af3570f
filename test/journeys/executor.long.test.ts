import { expect, test } from 'vitest';
import { createModel } from '../../src/journeys/model.ts';
import { startReplay, startRun } from '../../src/journeys/run/run.ts';
import { startApi } from '../models/server.ts';
import { LOCAL, newStore, run, scripted, step } from './engine.ts';

test('a model that never finishes meets the limit on turns or on actions', async () => {
  const looking = (count) => ({
    ...scripted(),
    computer: () => ({ turn: async () => ({ actions: Array(count).fill({ type: 'screenshot' }), safetyChecks: [] }) }),
  });
  const [slow, busy] = await Promise.all(
    [1, 10].map((count) => run({ '/': 'Hi' }, [step('a')], { model: looking(count) })),
  );
  expect([slow.error.code, slow.actions.length]).toEqual(['turn-limit', 13]);
  expect([busy.error.code, busy.actions.length]).toEqual(['action-limit', 40]);
});

test('the computer tool acts by coordinates, and its replay notices what is under the pointer', async () => {
  const pages = { '/': '<input aria-label=Name style="position:fixed;inset:0;height:50px">' };
  const call = (id, fields) => (response) => {
    const output = fields
      ? [{ type: 'computer_call', call_id: `call-${id}`, pending_safety_checks: [], ...fields }]
      : [];
    const usage = { input_tokens: 100, input_tokens_details: { cached_tokens: 40 }, output_tokens: 5 };
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ id, output, usage }));
  };
  const api = await startApi('openai', [
    call('r1', {
      actions: [
        { type: 'click', button: 'left', x: 20, y: 20 },
        { type: 'type', text: 'Ann' },
      ],
    }),
    500,
    call('r2', { action: { type: 'keypress', keys: ['BACKSPACE'] } }),
    call('r3'),
    call('r4', { actions: [{ type: 'wait' }], pending_safety_checks: [{ id: 's', message: 'Risky' }] }),
  ]);
  const model = createModel({ computer: true, baseUrl: api.baseUrl }, newStore().redactor);
  const steps = [step('name', { retryLimit: 0, expect: [{ role: 'textbox', value: 'An' }] })];
  const { status, tokens, store, id, planId } = await run(pages, steps, { model });
  expect([status, tokens.executor]).toEqual(['passed', { input: 300, cached: 120, output: 15, total: 315 }]);
  expect(api.requests[0].body).toMatchObject({
    tools: [{ type: 'computer' }],
    input: [{ content: [{ type: 'input_text' }, { type: 'input_image' }] }],
  });
  expect(api.requests[2].body).toMatchObject({
    previous_response_id: 'r1',
    instructions: api.requests[0].body.instructions,
    input: [{ type: 'computer_call_output', call_id: 'call-r1', output: { type: 'computer_screenshot' } }],
  });

  pages['/'] = pages['/'].replace('Name', 'Town');
  const [replay, unsafe] = await Promise.all([
    startReplay(store, id, LOCAL).finished,
    startRun(store, planId, { ...LOCAL, model }).finished,
  ]);
  expect(replay).toMatchObject({ status: 'inconclusive', replays: id, models: [] });
  expect(replay.evaluation.summary).toMatch(/no longer matches.*"Name".*"Town"/);
  expect(unsafe).toMatchObject({
    status: 'error',
    error: { code: 'policy-breach' },
    actions: [{ actionType: 'open' }],
  });
});
