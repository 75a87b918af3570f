import { expect, test } from 'vitest';
import { startRun } from '../../src/journeys/run/run.ts';
import { approved, click, fill, LOCAL, newStore, planOf, run, step } from './engine.ts';
import { GESTURES, STEPS } from './gestures.ts';

const look = (...expectations) => step('look', { actions: [], expect: expectations });
const verdict = ({ status, error, evaluation }) => `${status}: ${error?.message ?? evaluation.summary}`;
const never = (_, response) => {
  response.end = () => {};
};

test('every gesture reaches the page, and a dialog is accepted and recorded', async () => {
  const result = await run(GESTURES, STEPS, {}, { waitSeconds: 3 });
  expect(verdict(result)).toMatch(/^passed/);
  expect(result.actions.map(({ description }) => description)).toContain(
    'Click the button "Delete", and accept the dialog "Sure?"',
  );
});

test('text is what a person sees, in frames and shadow roots too, on a page that never stops loading', async () => {
  const pages = {
    '/': `<p style="opacity:0">Saved</p><p>Sum: <x-sum>9</x-sum> net<br>due</p>
      <select aria-label=Land><option>Peru<option>Chad</select><details>Folded<select></select></details>
      <input type=password aria-label=Word placeholder=Yours><img src=/never><iframe src=/never></iframe>
      <iframe sandbox src=/inner></iframe><p style="margin-top:9000px">Footer</p><iframe loading=lazy src=/lazy></iframe>
      <script>document.querySelector('x-sum').attachShadow({ mode: 'open' }).innerHTML = '€<slot></slot><style>b{}</style>'</script>`,
    '/inner': 'Framed',
    '/never': never,
  };
  const expectations = [
    ...['Sum: €9 net due', 'Peru', 'Framed', 'Footer'].map((text) => ({ text })),
    ...['Saved', 'Chad', 'Folded', 'b{}'].map((text) => ({ text, absent: true })),
    { role: 'textbox', name: 'Word', value: '[password]' },
  ];
  const steps = [step('read', { actions: [fill('Word', '<secret:WORD>')], expect: expectations })];
  const result = await run(pages, steps, { secrets: { WORD: 'sésame 42' } }, { secrets: ['WORD'] });
  expect(verdict(result)).toMatch(/^passed/);
});

test('an absence is not proven by a page that is late or blank', async () => {
  const late = '<p>Loading</p><script>setTimeout(() => document.body.append("Error"), 2000)</script>';
  const steps = [look({ text: 'Error', absent: true })];
  const results = await Promise.all([late, ''].map((page) => run({ '/': page }, steps, {}, { waitSeconds: 3 })));
  expect(results.map(verdict)).toEqual([
    expect.stringMatching(/^failed/),
    expect.stringMatching(/^inconclusive.*blank/),
  ]);
});

test('a server that is down, or goes down, is an error and no verdict', async () => {
  const [store, steps] = [newStore(), [look({ text: 'Error', absent: true })]];
  const dying = { '/': '<a href=/next>Next</a>', '/next': (_, response) => void response.destroy() };
  const gateway = (_, response) => {
    response.statusCode = 502;
    return 'Bad gateway';
  };
  const broken = await run(dying, [{ ...steps[0], actions: [click('Next', 'link')] }]);
  const behind = await run({ '/': gateway }, steps);
  behind.site.stop();
  const down = await startRun(store, approved(store, planOf(behind.site.url, steps)), LOCAL).finished;
  expect([broken, behind, down].map(verdict)).toEqual(Array(3).fill(expect.stringMatching(/^error: Could not open/)));
});

test('a dialog that asks to pay is dismissed', async () => {
  const pages = { '/': `<button onclick="confirm('Pay £5 now?') && fetch('/paid')">Go</button>` };
  const { status, site } = await run(pages, [step('go', { actions: [click('Go')], expect: [{ text: 'Go' }] })]);
  expect([status, site.requests.map(({ url }) => url)]).toEqual(['blocked', ['/']]);
});
