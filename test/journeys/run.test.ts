import { expect, test } from 'vitest';
import { exportBundle } from '../../src/evidence/bundle/export.ts';
import { createModel } from '../../src/journeys/model.ts';
import { startRun } from '../../src/journeys/run/run.ts';
import { recheck } from '../../src/verify/contents.ts';
import { createContext } from '../../src/verify/kind.ts';
import { RIGS } from '../../src/verify/rigs.ts';
import { startApi } from '../models/server.ts';
import { click, FINDING, fill, LOCAL, newStore, run, scripted, startSite, step } from './engine.ts';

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
  const context = createContext(records, store.blob, () => false);
  const differing = () => recheck(record, context).flatMap(({ check, differs }) => (differs ? check : []));
  expect(differing()).toEqual([]);
  record.outcome = record.events.at(-2).body.status = 'pass';
  expect(differing()).toEqual(['verdict']);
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
  const model = createModel({ via: 'anthropic', baseUrl: api.baseUrl }, newStore().redactor);
  const { status, error } = await run({ '/': 'Hi' }, [step('a', { actions: [] })], { model });
  expect([status, error.code, api.requests.length]).toEqual(['error', 'model-invalid-output', 2]);
  expect(api.requests[0].body.messages[0].content.map(({ type }) => type)).toEqual(['image', 'text']);
});

test('a screenshot is the same whatever the secret on it is', async () => {
  const box = 'display:block;width:600px;height:40px;text-transform:uppercase';
  const pages = {
    '/': `<input aria-label=Code style="${box}" oninput="p.innerHTML=value+'<p>'+value"><div id=p style="${box}"></div>`,
  };
  const steps = [step('a', { actions: [fill('Code', '<secret:CODE>')], expect: [{ text: '<secret:CODE>' }] })];
  const [one, other] = await Promise.all(
    ['abcd', 'wxyz 12'].map((CODE) => run(pages, steps, { secrets: { CODE } }, { secrets: ['CODE'] })),
  );
  expect([one.status, other.status]).toEqual(['passed', 'passed']);
  expect(one.actions[2].screenshot).toBe(other.actions[2].screenshot);
  expect(one.actions[2].screenshot).not.toBe(one.actions[0].screenshot);
});

test("a link to another server ends the run, and the plan's stop rule keeps it from being followed", async () => {
  const other = await startSite({});
  const pages = { '/': `<a href="${other.url}">Away</a>` };
  const steps = [step('a', { retryLimit: 2, actions: [click('Away', 'link')], expect: [{ text: 'Away' }] })];
  const [left, held] = await Promise.all([run(pages, steps), run(pages, steps, {}, { stopWhen: [{ text: 'Away' }] })]);
  expect([left.status, left.error.code, left.evaluation]).toEqual(['error', 'policy-breach', undefined]);
  expect(left.actions.filter(({ actionType }) => actionType === 'click').length).toBeLessThan(2);
  expect([held.status, held.actions.map(({ actionType }) => actionType)]).toEqual([
    'inconclusive',
    ['open', 'observe'],
  ]);
  expect(other.requests).toEqual([]);
});
