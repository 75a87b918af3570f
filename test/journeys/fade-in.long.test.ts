import { expect, test } from 'vitest';
import { step } from './engine.ts';
import { tryBoth } from './sight.ts';

const PAGE = `<h1>Top</h1><div style="height:2000px"></div><p role=status id=late style="opacity:0">Sold out</p>
  <p style="height:200px"></p>
  <script>new IntersectionObserver(([seen]) => seen.isIntersecting && (late.style.opacity = 1)).observe(late)</script>`;
const SCROLL = { do: 'scroll', x: 700, y: 400, down: 2000 };

test('what fades in on a scroll is neither there nor absent until the plan scrolls', async () => {
  const rows: [actions: object[], expectation: object, verdict: RegExp][] = [
    [[], { text: 'Sold out', absent: true }, /^inconclusive.*`scroll` to it/],
    [[], { role: 'status', count: 0 }, /^inconclusive.*`scroll` to it/],
    [[], { text: 'Sold out' }, /^failed.*`scroll` to it/],
    [[], { text: 'Error', absent: true }, /^passed/],
    [[SCROLL], { text: 'Sold out' }, /^passed/],
  ];
  const plans = rows.map(([actions, expectation]) => [
    step('look', { actions, expect: [{ text: 'Top' }, expectation] }),
  ]);
  const results = await tryBoth({ '/': PAGE }, plans, { waitSeconds: 2 });
  expect(results.map(({ verdict }) => verdict)).toEqual(rows.map(([, , verdict]) => expect.stringMatching(verdict)));
  expect(results.map(({ exported }) => exported === '')).toEqual([false, false, false, true, true]);
});
