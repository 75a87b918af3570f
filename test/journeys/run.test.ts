import { expect, test } from 'vitest';
import { exportBundle } from '../../src/evidence/bundle/export.ts';
import { modelFor } from '../../src/journeys/model.ts';
import { startReplay, startRun } from '../../src/journeys/run/run.ts';
import { verifyJourney } from '../../src/verify/journey.ts';
import { RIGS } from '../../src/verify/rigs.ts';
import { startApi } from '../models/server.ts';
import { approved, click, FINDING, fill, LOCAL, newStore, planOf, scripted, startSite } from './engine.ts';

const step = (id, fields) => ({ id, instruction: `Do ${id}.`, checkpoint: true, ...fields });

async function run(pages, steps, options = {}, rest = {}) {
  const [site, store] = [await startSite(pages), newStore()];
  const result = await startRun(store, approved(store, planOf(site.url, steps, rest)), { ...LOCAL, ...options })
    .finished;
  return { ...result, result, site, store };
}

test("code sees frames, shadow roots and late text, stops at a stop rule, and a model can't overrule it", async () => {
  const page = `<div id=h></div><iframe src=/frame></iframe><p hidden>Total</p><select aria-label=Size><option>S<option>L</select>
    <input type=checkbox aria-label=Gift><a href=/never>Onward</a><script>h.attachShadow({mode:'open'}).innerHTML='<p>In shadow</p>'</script>`;
  const frame = `<button onclick="fetch('/late').then(r=>r.text()).then(t=>this.outerHTML=t)">Load</button>`;
  const opinion = {
    summary: 'All is well.',
    checkpoints: [{ stepId: 'total', status: 'pass', reason: 'I say so.', evidence: ['a1'] }],
    finding: FINDING,
  };
  const { status, steps, evaluation, site, store, id, simulated } = await run(
    { '/': page, '/frame': frame, '/late': 'Arrived' },
    [
      step('parts', {
        actions: [
          { do: 'select', role: 'combobox', name: 'Size', value: 'L' },
          { do: 'check', role: 'checkbox', name: 'Gift' },
          click('Load'),
          click('Onward', 'link'),
        ],
        stopWhen: [{ text: 'Arrived' }],
        expect: [
          { text: 'In shadow' },
          { text: 'Arrived' },
          { role: 'combobox', value: 'L' },
          { role: 'checkbox', checked: true },
        ],
      }),
      step('total', { actions: [], expect: [{ text: 'Total' }] }),
      step('after', { actions: [click('Onward', 'link')] }),
    ],
    { model: scripted(opinion) },
  );
  expect(steps.map(({ state, judgement }) => [state, judgement?.status])).toEqual([
    ['stopped', 'pass'],
    ['done', 'fail'],
    ['not-reached', undefined],
  ]);
  expect({ status, simulated }).toEqual({ status: 'failed', simulated: true });
  expect(evaluation).toMatchObject({ by: 'code', evidence: ['a6'], finding: FINDING, findingBy: 'model' });
  expect(site.requests.map(({ url }) => url)).not.toContain('/never');

  // The verifier judges again, so a verdict that was changed, with all its hashes, is still caught.
  const { records } = await exportBundle(store, id, { rigs: RIGS, madeBy: 'test' });
  const record = records.find((each) => each.id === id);
  const context = { records: new Map(records.map((each) => [each.id, each])), blob: store.blob };
  const differing = () => verifyJourney(record, context).flatMap(({ check, differs }) => (differs ? check : []));
  expect(differing()).toEqual([]);
  record.outcome = record.events.at(-2).body.status = 'pass';
  expect(differing()).toEqual(['verdict']);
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
  const model = modelFor({ computer: true, baseUrl: api.baseUrl }, newStore().redactor);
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

test('Enter in a form that pays is refused, with no retry and no verdict', async () => {
  const pages = { '/': '<form action=/paid><input aria-label=Note><button>Place order</button></form>' };
  const model = scripted({ actions: [fill('Note', 'Hi'), { do: 'press', key: 'Enter' }] });
  const { status, error, evaluation, actions, site } = await run(pages, [step('pay', { retryLimit: 2 })], { model });
  expect([status, error.code, evaluation]).toEqual(['error', 'policy-breach', undefined]);
  expect(actions.map(({ error }) => error)).toEqual([undefined, undefined, expect.stringContaining('never pays')]);
  expect(site.requests).toHaveLength(1);
  expect(model.questions).toHaveLength(1);
});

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

test('a cancelled or late run keeps its evidence, and is not judged', async () => {
  const controller = new AbortController();
  const model = scripted(() => new Promise(() => controller.abort()));
  const cancelled = await run({ '/': 'Hi' }, [step('a')], { model, signal: controller.signal });
  expect(cancelled.result).toMatchObject({
    status: 'cancelled',
    state: 'cancelled',
    evaluation: undefined,
    actions: [{ observation: { text: 'Hi' } }],
  });
  const late = await startRun(cancelled.store, cancelled.planId, { ...LOCAL, timeoutMs: 1 }).finished;
  expect(late).toMatchObject({ status: 'timed_out', evaluation: undefined });
});

test('an evaluator that cites what this run never did gets one retry, and then the run is an error', async () => {
  const opinion = {
    summary: 'Fine.',
    checkpoints: [{ stepId: 'a', status: 'pass', reason: 'Seen.', evidence: ['a9'] }],
    finding: null,
  };
  const api = await startApi('anthropic', [JSON.stringify(opinion), JSON.stringify(opinion)]);
  const model = modelFor({ via: 'anthropic', baseUrl: api.baseUrl }, newStore().redactor);
  const { status, error } = await run({ '/': 'Hi' }, [step('a', { actions: [] })], { model });
  expect([status, error.code, api.requests.length]).toEqual(['error', 'model-invalid-output', 2]);
  expect(api.requests[0].body.messages[0].content.map(({ type }) => type)).toEqual(['image', 'text']);
});

test('a screenshot is the same whatever the secret on it is', async () => {
  const box = 'display:block;width:600px;height:40px;text-transform:uppercase';
  const pages = {
    '/': `<input aria-label=Code style="${box}" oninput="p.textContent=value"><p id=p style="${box}"></p>`,
  };
  const steps = [step('a', { actions: [fill('Code', '<secret:CODE>')], expect: [{ text: '<secret:CODE>' }] })];
  const [one, other] = await Promise.all(
    ['abcd', 'wxyz 12'].map((CODE) => run(pages, steps, { secrets: { CODE } }, { secrets: ['CODE'] })),
  );
  expect([one.status, other.status]).toEqual(['passed', 'passed']);
  expect(one.actions[2].screenshot).toBe(other.actions[2].screenshot);
  expect(one.actions[2].screenshot).not.toBe(one.actions[0].screenshot);
});
