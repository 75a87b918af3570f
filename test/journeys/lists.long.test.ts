import { expect, test } from 'vitest';
import { startReplay } from '../../src/journeys/run/run.ts';
import { click, LOCAL, run, scripted, step } from './engine.ts';

const FORGETFUL = { '/': '<button onclick="document.body.append(` Saved`)">Save</button>' };

test.each([{ do: 'reload' }, { do: 'goto', url: '/#/all' }, { do: 'goto', url: '/' }])(
  'what a page forgets does not survive %j',
  async (action) => {
    const saved = [{ text: 'Saved' }];
    const steps = [
      step('save', { actions: [{ do: 'goto', url: '/#/all' }, click('Save')], expect: saved }),
      step('again', { actions: [action], expect: saved }),
    ];
    const { steps: results } = await run(FORGETFUL, steps);
    expect(results.map(({ judgement }) => judgement.status)).toEqual(['pass', 'fail']);
  },
);

test('a model is shown the rows, acts within one and by text, and is replayed', async () => {
  const row = (text) => `<li><input type=checkbox> <span ondblclick="this.append(' today')">${text}</span></li>`;
  const within = { role: 'listitem', text: 'Buy milk' };
  const actions = [
    { do: 'check', role: 'checkbox', within },
    { do: 'dblclick', text: 'Buy milk' },
  ];
  const model = scripted({ actions }, { actions: [] });
  const expectations = [
    { role: 'checkbox', checked: true, count: 1 },
    { role: 'checkbox', checked: true, nth: 2 },
    { text: 'Buy milk today' },
  ];
  const pages = { '/': `<ul>${['Walk', 'Buy milk'].map(row).join('')}</ul>` };
  const { status, evaluation, store, id } = await run(pages, [step('a', { expect: expectations })], { model });
  expect(model.questions[0].prompt).toContain('"role":"listitem"');
  expect([status, (await startReplay(store, id, LOCAL).finished).status], evaluation?.summary).toEqual([
    'passed',
    'passed',
  ]);
});
