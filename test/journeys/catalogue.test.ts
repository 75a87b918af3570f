import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SHOP_MODES } from '../../src/journeys/shop/modes.ts';
import { shopPage } from '../../src/journeys/shop/shop.ts';
import { KEY, startApi } from '../models/server.ts';
import { newUser } from '../support/cli.ts';

const GIVEAWAY = new RegExp([...SHOP_MODES, 'defect', '\\bbug\\b'].join('|'), 'i');

test('the ten cases give five passes, three failures, one blocked and one inconclusive', {
  timeout: 240_000,
}, async () => {
  const user = newUser();
  const { code, cases, totals, simulated } = await user.json('journey', 'evaluate', '--script', '--out', 'a/b');
  const verdicts = [...Array(5).fill('pass'), ...Array(3).fill('fail'), 'blocked', 'inconclusive'];
  expect(cases.map(({ expected, result }) => [expected, result])).toEqual(verdicts.map((each) => [each, each]));
  expect({ code, simulated, totals }).toEqual({
    code: 0,
    simulated: true,
    totals: { code: { judged: 9, matched: 9 }, model: { judged: 0, matched: 0 }, script: { judged: 1, matched: 1 } },
  });
  expect(JSON.parse(readFileSync(join(user.cwd, 'a/b/journeys.json'), 'utf8')).cases).toEqual(cases);
  expect(readFileSync(join(user.cwd, 'a/b/journeys.md'), 'utf8')).toContain(
    '| 10 | inconclusive | inconclusive | 1 of 1 |  | a canned answer |',
  );

  // Only the shop's mode differs between these.
  const shown = await Promise.all([4, 5, 8].map((index) => user.json('show', cases[index].runs[0].id)));
  expect(new Set(shown.map(({ plan }) => JSON.stringify({ ...plan, url: '' }))).size).toBe(1);
  expect(shown.map(({ status }) => status)).toEqual(['passed', 'failed', 'blocked']);
});

test('live, the model is told nothing of the case, and a wrong verdict or a refused key shows', async () => {
  const look = {
    id: 'look',
    instruction: 'Look.',
    checkpoint: true,
    retryLimit: 0,
    conditions: [{ kind: 'expect', text: '£80.00' }],
  };
  const plan = JSON.stringify({ objective: 'Look.', preconditions: ['The shop is up.'], steps: [look] });
  const api = await startApi('openai', [plan, '{"actions":[]}', 401]);
  const user = newUser({ env: { OPENAI_API_KEY: KEY } });
  const flags = ['--via', 'openai', '--model', 'scripted', '--base-url', api.baseUrl, '--case', '6', '--repeat', '3'];
  const { code, cases, stopped } = await user.json('journey', 'evaluate', ...flags);
  expect(cases).toMatchObject([{ id: '06', expected: 'fail', result: 'pass', judged: 1, matched: 0 }]);
  expect(cases[0].runs).toMatchObject([{ by: 'code', tokens: 220 }, { result: 'error' }]);
  expect([code, stopped.code]).toEqual([1, 'model-not-logged-in']);
  const asked = JSON.stringify(api.requests.map(({ body }) => body));
  expect(asked).toContain('Add to basket');
  expect(asked).not.toMatch(new RegExp([...SHOP_MODES, 'hides the total', '"06'].join('|')));
});

test('an unknown case, or no key, is refused before anything runs', async () => {
  const user = newUser();
  expect(await user.json('journey', 'evaluate', '--script', '--case', '11')).toMatchObject({
    code: 2,
    error: { code: 'unknown-case' },
  });
  expect(await user.json('journey', 'evaluate')).toMatchObject({ code: 2, error: { code: 'no-model' } });
});

test('no page names a mode or a defect, and what a shopper types stays text', () => {
  const query = new URLSearchParams({ quantity: '1', name: '"><script>' });
  for (const mode of SHOP_MODES) {
    for (const path of ['', 'basket', 'delivery', 'review', 'shop.css', 'other']) {
      const reply = JSON.stringify(shopPage(mode, { path, query }));
      expect(reply).not.toMatch(GIVEAWAY);
      expect(reply).not.toContain('<script');
    }
  }
});
