import { expect, test } from 'vitest';
import { click, fill, run, scripted, step } from './engine.ts';
import { checkRows, REST, tryBoth } from './sight.ts';

const SLOW = { timeout: 400_000 };
const PASSED = { verdict: expect.stringMatching(/^passed/), exported: '' };

test('the verdict and the exported test agree with the table', SLOW, () => checkRows(REST));

test('what is false fails both', SLOW, async () => {
  const page = `<p role=status>Welcome, <strong>Ada</strong>!</p><button>Save</button><ul><li>One<li>Two</ul>
    <div style="max-height:0;overflow:hidden">Saved</div><div style="opacity:0"><p role=alert>Sent</p></div>`;
  const falsehoods = [
    { role: 'status', text: 'Welcome, Ada!', absent: true },
    { text: 'Saved' },
    { role: 'alert', text: 'Sent' },
    { role: 'listitem', count: 1 },
    { role: 'listitem', count: 3 },
    { role: 'listitem', nth: 1, text: 'Two' },
    { text: 'One', within: { role: 'listitem', text: 'Two' } },
    { role: 'button', absent: true, within: { role: 'listitem', text: 'Three' } },
  ];
  const plans = falsehoods.map((each) => [step('save', { actions: [click('Save')], expect: [each] })]);
  const failed = { verdict: expect.stringMatching(/^failed/), exported: expect.stringContaining('Received') };
  expect(await tryBoth({ '/': page }, plans)).toEqual(plans.map(() => failed));
});

test('neither presses a hidden button, or takes a blank page for proof', SLOW, async () => {
  let presses = 0;
  const pages = {
    '/': `<div style="opacity:0"><button onclick="fetch('/pressed')">Go</button></div>Here`,
    '/pressed': () => presses++,
    '/blank': '',
  };
  const results = await tryBoth(pages, [
    [step('go', { actions: [click('Go')], expect: [{ text: 'Here' }] })],
    [step('none', { actions: [{ do: 'goto', url: '/blank' }], expect: [{ role: 'alert', count: 0 }] })],
  ]);
  expect([presses, ...results]).toEqual([
    0,
    { verdict: expect.stringMatching(/^inconclusive.*no such/), exported: expect.stringContaining('is visible') },
    { verdict: expect.stringMatching(/^inconclusive.*blank/), exported: expect.stringContaining('blank page') },
  ]);
});

test('both act on the same targets, reload, stop and read secrets', SLOW, async () => {
  const page = `<script>const say = (text) => document.querySelector('output').append(text + '. ')</script>
    <button style="position:fixed;left:100%" onclick="say('Drawer')">Go</button><button onclick="say('Went')">Go</button>
    <ul><li><label ondblclick="say('Long')">Get milk powder</label><button onclick="say('First')">Drop</button>
    <li><label ondblclick="say('Twice')">Get <b>milk</b></label><button onclick="say('Second')">Drop</button>
    <li>Walk <button onclick="say('Third')">Drop</button></ul>
    <input aria-label=Code onchange="h.textContent = 'Hello ' + value"><h1 id=h></h1><output></output>`;
  const empty = [{ text: 'Walk' }, { text: 'Went', absent: true }];
  const steps = [
    step('act', {
      actions: [
        click('Go'),
        { do: 'dblclick', text: 'Get milk' },
        { ...click('Drop'), within: { role: 'listitem', text: 'Walk' } },
        { do: 'click', text: 'Drop', nth: 2 },
        fill('Code', '<secret:CODE>'),
        { do: 'press', key: 'Tab' },
        click('Never'),
      ],
      stopWhen: [{ role: 'heading', count: 1 }],
      expect: [
        { text: 'Went. Twice. Third. Second.' },
        { role: 'heading', name: 'Hello <secret:CODE>' },
        { text: 'hello <secret:CODE>' },
        { role: 'textbox', value: '<secret:CODE>' },
      ],
    }),
    step('reload', { actions: [{ do: 'reload' }], expect: empty }),
    step('hash', { actions: [click('Go'), { do: 'goto', url: '/#/all' }], expect: empty }),
  ];
  const secrets = { CODE: 'x(9+q [z\\7' };
  expect(await tryBoth({ '/': page }, [steps], { secrets: ['CODE'] }, secrets)).toEqual([PASSED]);
});

test('a model is not offered a hidden button', async () => {
  const model = scripted({ actions: [] });
  const page = '<button>Shown</button><p style="height:0;overflow:hidden"><button>Tucked</button></p>';
  await run({ '/': page }, [step('look', { expect: [{ text: 'Shown' }] })], { model });
  expect(model.questions[0].prompt).toMatch(/"name": ?"Shown"/);
  expect(model.questions[0].prompt).not.toContain('Tucked');
});
