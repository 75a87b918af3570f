import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { holds } from '../../src/journeys/judge/expect.ts';
import { formatPlan, parsePlanYaml } from '../../src/journeys/plan/file.ts';
import { isCardNumber, pays } from '../../src/journeys/plan/paying.ts';
import { planWithModel } from '../../src/journeys/plan/planner.ts';
import { checkKey } from '../../src/journeys/plan/policy.ts';
import { approvePlan, editPlan, proposePlan } from '../../src/journeys/plan/propose.ts';
import { planSchema } from '../../src/journeys/plan/schema.ts';
import { readPlan } from '../../src/journeys/results.ts';
import { fromComputer } from '../../src/journeys/run/drivers.ts';
import { startReplay, startRun } from '../../src/journeys/run/run.ts';
import { approved, click, fill, INPUT, LOCAL, newStore, planOf, scripted } from './engine.ts';

// Nothing in this file opens a browser, so this is never asked for.
const URL = 'http://127.0.0.1:1/';
const STEP = { id: 'one', instruction: 'Look.', checkpoint: true };
const withStep = (fields, rest) => planOf(URL, [{ ...STEP, ...fields }], rest);

// After a change to the format, run this file with -u to write the schema again.
test('schemas/journey.schema.json is what the code accepts', async () => {
  const schema = { title: 'journey.yaml', ...z.toJSONSchema(planSchema, { io: 'input', target: 'draft-7' }) };
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot('../../schemas/journey.schema.json');
});

test('approval binds the hash, and an edit needs its own', () => {
  const store = newStore();
  const first = proposePlan(store, withStep({}), LOCAL);
  expect(() => startRun(store, first.id, LOCAL)).toThrow('This plan is pending');
  const second = editPlan(store, first.id, { ...first.plan, criterion: 'Something else is shown.' }, LOCAL);
  expect(readPlan(store, first.id).decision).toBe('superseded');
  expect(() => approvePlan(store, first.id, first.planHash, 'flag')).toThrow('superseded');
  expect(() => approvePlan(store, second.id, first.planHash, 'flag')).toThrow('not the hash');
  expect(approvePlan(store, second.id, second.planHash, 'flag')).toMatchObject({
    decision: 'approved',
    edits: first.id,
  });
  expect(() => startReplay(store, second.id, LOCAL)).toThrow('no run has recorded any');
  expect(() => startRun(store, second.id)).toThrow('--allow-local');
  expect(store.children(second.id)).toEqual([]);
});

test('a run is refused on another hostname, or without its secrets', () => {
  const store = newStore();
  const id = approved(store, withStep({}, { allowedHostname: '127.0.0.1', secrets: ['PIN'] }));
  expect(() => startRun(store, id, { ...LOCAL, url: 'http://localhost:1/' })).toThrow('allows only 127.0.0.1');
  expect(() => startRun(store, id, LOCAL)).toThrow('--secret PIN');
  expect(() => startRun(store, id, { ...LOCAL, secrets: { PIN: 'right thing' } })).toThrow('written in the plan');
});

test.each([
  [{ checkpoint: false }, 'checkpoint: true'],
  [{ expects: [] }, 'Did you mean expect?'],
  [{ expect: [{ name: 'Total' }] }, 'needs a role'],
  [{ expect: [{ text: ' ' }] }, 'empty text'],
  [{ retryLimit: 3 }, /`steps.retryLimit`|Step 1, retries/],
  [{ actions: [{ do: 'tap' }] }, 'click'],
  [{ actions: [click('Pay now')] }, 'looks like a payment. Mark the step `pays: true`'],
  [{ actions: [click('Zahlungspflichtig bestellen')] }, 'looks like a payment'],
  [{ pays: true }, 'a model never pays'],
  [{ actions: [{ do: 'click', name: 'Go' }] }, 'needs a role'],
  [{ actions: [{ do: 'dblclick' }] }, 'needs a role or a text'],
  [{ expect: [{ role: 'row', count: 2, absent: true }] }, 'has a count'],
  [{ pays: false, actions: [fill('Note', '4242 4242 4242 4242')] }, 'looks like a payment'],
  [{ actions: [fill('Name', '<secret:OTHER>')] }, 'not listed'],
  [{ actions: [{ do: 'press', key: 'F12' }] }, 'function keys'],
  [{ actions: [{ do: 'goto', url: '//127.0.0.1:2/' }] }, 'leaves the approved host'],
  [{ actions: [{ do: 'goto', url: 'javascript:1' }] }, 'leaves the approved host'],
  [{ actions: [{ do: 'click-at', x: 1440, y: 1 }] }, 'outside'],
  [{ actions: Array(39).fill({ do: 'wait' }) }, 'takes 41'],
])('a step with %j is refused', (fields, message) => {
  const text = JSON.stringify(withStep(fields), null, 1);
  expect(() => parsePlanYaml(text)).toThrow(message);
  expect(() => parsePlanYaml(text)).toThrow(/^plan:\d+: /);
  expect(() => proposePlan(newStore(), withStep(fields), LOCAL)).toThrow(message);
});

test('a saved plan reads back the same', () => {
  const texts = fc.oneof(fc.string(), fc.constantFrom('80.00', 'a: b', '{{x}}', 'x\n\n y\n', '```\nx', 'null'));
  const same = fc.property(texts, (value) => {
    const plan = planSchema.parse(withStep({ instruction: `Do\n${value}`, actions: [fill('Note', value)] }));
    expect(parsePlanYaml(formatPlan(plan))).toEqual(plan);
  });
  fc.assert(same, { seed: 1, numRuns: 60 });
});

test("the planner can't set the URL, write actions or use a secret that it wasn't given", async () => {
  const draft = { objective: 'Look', preconditions: ['It is up.'], steps: [STEP] };
  const plan = (answer) => planWithModel(newStore(), { url: URL, ...INPUT }, { ...LOCAL, model: scripted(answer) });
  expect(await plan(draft)).toMatchObject({
    author: 'model',
    simulated: true,
    decision: 'pending',
    plan: { url: URL },
  });
  await expect(plan({ ...draft, url: URL })).rejects.toThrow('"url"');
  await expect(plan({ ...draft, steps: [{ ...STEP, actions: [] }] })).rejects.toThrow('"actions"');
  await expect(plan({ ...draft, steps: [{ ...STEP, pays: true }] })).rejects.toThrow('"pays"');
  await expect(plan({ ...draft, steps: [{ ...STEP, instruction: '<secret:HOME>' }] })).rejects.toThrow('not listed');
});

test("the planner's conditions are stored as a step's three lists, and are checked like them", async () => {
  const plan = (conditions) => {
    const model = scripted({ objective: 'Look', preconditions: ['It is up.'], steps: [{ ...STEP, conditions }] });
    return planWithModel(newStore(), { url: URL, ...INPUT }, { ...LOCAL, model });
  };
  const [total, pay, down, review] = [
    { text: '£80' },
    { role: 'button', disabled: true },
    { text: 'Down' },
    { url: '/r' },
  ];
  const drafted = await plan([
    { kind: 'expect', ...total },
    { kind: 'stopWhen', ...review },
    { kind: 'blockedWhen', ...down },
    { kind: 'expect', ...pay },
  ]);
  const lists = { expect: [total, pay], blockedWhen: [down], stopWhen: [review] };
  expect(drafted.plan.steps).toEqual([{ ...STEP, retryLimit: 1, ...lists }]);
  expect((await plan([])).plan.steps).toEqual([{ ...STEP, retryLimit: 1 }]);
  await expect(plan([{ kind: 'expect', name: 'Pay' }])).rejects.toThrow('needs a role');
});

test('paying is told from getting ready to pay', () => {
  const paying = ['Pay', 'Pay £84.95', 'Place your order', 'Buy now', 'Confirm and pay', 'Complete purchase'];
  expect(
    [...paying, 'Continue to payment', 'Review order', 'Payroll', 'Buy milk', 'Purchase history'].filter(pays),
  ).toEqual(paying);
  expect(['4242-4242-4242-4242', '4242424242424241', '07700900123'].map(isCardNumber)).toEqual([true, false, false]);
});

test('keys and pointer actions are limited', () => {
  expect(['ENTER', 'CTRL+A', 'shift+tab', 'a', 'Shift', 'Control+L', 'F5'].map(checkKey)).toEqual([
    'Enter',
    'Control+A',
    'Shift+Tab',
    'a',
    undefined,
    undefined,
    undefined,
  ]);
  expect(() => fromComputer({ type: 'click', x: 1, y: 1, button: 'left', keys: ['CTRL'] })).toThrow('held');
  expect(() => fromComputer({ type: 'click', x: 1, y: 1, button: 'right' })).toThrow('left button');
  expect(() => fromComputer({ type: 'drag', path: [{ x: 1, y: 1 }] })).toThrow('limits');
  expect(() => fromComputer({ type: 'type', text: 'x'.repeat(4001) })).toThrow('limits');
});

test.each([
  [{ text: 'total: £84.95' }, true],
  [{ text: 'cafe\u0301\u00a0code' }, true],
  [{ text: '4.95' }, false],
  [{ text: '£84' }, false],
  [{ text: 'valid' }, false],
  [{ text: 'Delivery', absent: true }, true],
  [{ url: '/review?step=2' }, true],
  [{ url: 'shop' }, false],
  [{ role: 'button', name: 'Pay', disabled: true }, true],
  [{ role: 'button', name: 'Pa' }, false],
  [{ role: 'button', disabled: false }, false],
])('%j is %s', (expectation, result) => {
  const elements = [{ role: 'button', name: 'Pay', text: 'Pay', disabled: true }];
  const page = {
    url: 'https://shop.test/review?step=2',
    text: 'Total: £84.95. Invalid café code',
    elements,
    cut: false,
  };
  expect(holds(expectation, page)).toBe(result);
});

test('what is missing from a page that was cut proves nothing', () => {
  expect(holds({ text: 'Error', absent: true }, { url: '', text: 'Fine', elements: [], cut: true })).toBeNull();
});

test.each([
  [{ url: '/account' }, '/login?next=/account', false],
  [{ url: 'next=/account' }, '/login?next=/account', true],
  [{ url: '/account' }, '/?lang=de#/account', true],
  [{ url: '/orders/1' }, '/orders/12', false],
  [{ url: '/café au lait' }, '/caf%C3%A9%20au%20lait', true],
  [{ url: '/shop' }, '/', false],
  [{ text: 'оплачен' }, '/', false],
  [{ text: 'ÜBER' }, '/', false],
  [{ text: '注文' }, '/', true],
])('%j at %s is %s', (expectation, path, result) => {
  const page = { url: `https://shop.test${path}`, text: 'Неоплачен darüber ご注文は', elements: [], cut: false };
  expect(holds(expectation, page)).toBe(result);
});

test('an unquoted number is the text that was typed', () => {
  const quoted = formatPlan(withStep({ actions: [fill('2', '007')], expect: [{ text: '80.00' }, { text: 'true' }] }));
  const bare = quoted.replace(/"(2|007|80\.00|true)"/g, '$1');
  expect(bare).toContain('text: 80.00');
  expect(parsePlanYaml(bare)).toEqual(parsePlanYaml(quoted));
});
