import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { Store } from '../../src/evidence/store.ts';
import { prune } from '../../src/server/pruning.ts';
import { which } from '../../src/system/process.ts';
import { publicDemo } from '../journeys/public-demo.ts';
import { openTab } from './support.ts';

const BUSY_CLIENT = { 'x-forwarded-for': '192.0.2.1' };

test('a visitor watches a run while another client takes all that it can, and is told once the run is pruned', {
  timeout: 300_000,
}, async () => {
  const { user, url, ask, refused } = await publicDemo({}, '--proxies', '1');
  const { id } = await ask('journey-plans', { case: '01' }, BUSY_CLIENT);
  const leave = new AbortController();
  onTestFinished(() => leave.abort());
  const watch = () => fetch(`${url}api/events?record=${id}`, { headers: BUSY_CLIENT, signal: leave.signal });
  const streams = await Promise.all(Array.from({ length: 50 }, watch));
  const flood = () => Promise.all(Array.from({ length: 100 }, () => refused('journeys', undefined, BUSY_CLIENT)));
  await expect.poll(flood, { timeout: 50_000, interval: 1 }).toContain('429 rate-limited');
  expect((await ask('health', undefined, BUSY_CLIENT)).status).toBe('ok');

  const browser = await chromium.launch({ executablePath: which('chromium') });
  onTestFinished(() => browser.close());
  const { page, errors, press, inspect } = await openTab(browser);
  await page.goto(url);
  await press('07 Empty form gets through');
  const [stream] = await Promise.all([page.waitForResponse(/api\/events/), press('Approve this hash and run')]);
  await inspect('Review the finding');
  await inspect('for 24 hours at most');
  expect([stream.status(), streams.filter(({ ok }) => ok).length, errors]).toEqual([200, 5, []]);

  const store = new Store(`${user.store}/public-demo`);
  onTestFinished(() => store.close());
  await prune(store.home, { keptHours: 0, keptBytes: 10_000_000 });
  expect(store.list()).toEqual([]);
  await page.reload();
  await inspect('The demo has no record with that whole id. It keeps a plan and its runs for 24 hours');
});

test('a slow plan gives the one slot back after two minutes', { timeout: 300_000 }, async () => {
  const { ask, run, refused } = await publicDemo();
  const { plan } = await ask('journey-plans', { case: '01' });
  const wait = { instruction: 'Wait.', checkpoint: true, actions: [], expect: [{ text: 'Never', absent: true }] };
  const steps = [...'abcdef'].map((id) => ({ id, ...wait }));
  const slow = await ask('journey-plans', { case: '01', plan: { ...plan, steps, waitSeconds: 30 } });
  const id = await run(slow);
  expect(await refused(`journey-plans/${slow.id}/run`, {})).toBe('429 busy');
  await expect
    .poll(() => ask(`journeys/${id}`), { timeout: 240_000, interval: 1000 })
    .toMatchObject({ status: 'timed_out', error: { message: 'The run took more than 120 s.' } });
  await expect.poll(async () => (await ask(`journey-plans/${slow.id}/run`, {})).http).toBe(202);
});
