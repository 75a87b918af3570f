import { expect, onTestFinished, test, vi } from 'vitest';
import { Store } from '../../src/evidence/store.ts';
import { readRun } from '../../src/journeys/results.ts';
import { Budgets, identifyClient, PUBLIC_BUDGETS } from '../../src/server/budgets.ts';
import { newUser } from '../support/cli.ts';
import { fakeGitHub } from './github.ts';
import { publicDemo } from './public-demo.ts';

test('with no token or model, a visitor gets to a preview, and to nothing else; SIGTERM keeps the evidence', async () => {
  const github = await fakeGitHub();
  const env = { ...github.env, OPENAI_API_KEY: 'made-up-key-123', CRASHTEST_PUBLIC_URL: 'https://demo.example' };
  const { user, child, ended, url, ask, refused, run, until } = await publicDemo(env);
  const own = new Store(user.store);
  const secret = own.create('journey', "The operator's own").id;
  own.close();
  const scripted = await ask('journey-plans', { case: '07' });
  const edit = (changes) => [`journey-plans/${scripted.id}/edit`, { plan: { ...scripted.plan, ...changes } }];
  const steps = (...actions) => [{ id: 'one', instruction: 'Go on.', checkpoint: true, actions }];

  expect(await refused(...edit({ url: github.api }))).toBe('403 shop-only');
  expect(await refused(...edit({ secrets: ['OPENAI_API_KEY'] }))).toBe('403 shop-only');
  expect(await refused(...edit({ steps: steps({ do: 'goto', url: github.api }) }))).toBe('400 bad-plan');
  expect(await refused('journey-plans', { plan: scripted.plan })).toBe('403 public-demo');
  expect(await refused('journey-plans', { case: '01', input: {} })).toBe('403 public-demo');
  for (const path of ['records', 'scoreboard', 'doctor', `records/${scripted.id}/bundle`])
    expect(await refused(path)).toBe('403 public-demo');
  for (const path of ['matches', 'uploads', 'inspections']) expect(await refused(path, {})).toBe('403 public-demo');
  for (const path of [`journeys/${secret}`, `journey-plans/${scripted.id.slice(0, 15)}`, 'events'])
    expect(await refused(path)).toBe('404 unknown-record');
  expect((await ask(`journeys/${secret}`)).error.message).not.toContain(user.store);
  expect(await refused('journeys', undefined, { origin: 'https://other.example' })).toBe('403 foreign-origin');
  expect(await refused(`journey-plans/${scripted.id}/run`, {})).toBe('409 not-approved');

  const plan = await ask(...edit({ waitSeconds: 0.5 }));
  const id = await run(plan);
  expect(await refused(`journey-plans/${plan.id}/run`, {})).toBe('429 busy');
  const { review, actions } = await until(id, ({ status }) => status === 'failed');
  expect(await ask('journeys')).toMatchObject({ runs: [], plans: [], model: false, canExport: false });
  expect((await fetch(`${url}api/journeys/${id}/screenshots/${actions[0].screenshot}`)).status).toBe(200);
  expect(await refused(`journeys/${id}/screenshots/${actions[0].page}`)).toBe('404 unknown-screenshot');
  const move = (verb, body, intent = verb) => [`journeys/${id}/review/${verb}`, body, { 'crashtest-intent': intent }];
  expect(await refused(...move('approve', { draftHash: review.draftHash }, 'edit'))).toBe('403 no-intent');
  expect(await refused(...move('preview', {}))).toBe('409 wrong-stage');
  await ask(...move('approve', { draftHash: review.draftHash }));
  const { token, hash, body } = await ask(...move('preview', {}));
  expect(body).toContain(`(https://demo.example/api/journeys/${id}/screenshots/${review.evidence[0].screenshot})`);
  expect(await refused(...move('confirm', { token, hash }))).toBe('403 public-demo');
  expect(github.requests).toEqual([]);

  const slow = await run(await ask(...edit({ steps: steps(...Array(30).fill({ do: 'wait' })) })));
  const plans = [];
  for (const last of [1, 2, 3, 4])
    plans.push(await ask('journey-plans', { case: '01' }, { 'x-forwarded-for': `192.0.2.${last}` }));
  expect(plans.map(({ http }) => http)).toEqual([200, 200, 200, 429]);
  expect(Number(plans[3].wait)).toBeGreaterThan(0);
  await until(slow, (now) => now.actions.length > 0);
  child.kill('SIGTERM');
  expect(await ended).toMatchObject({ code: 0, stderr: '' });
  const store = new Store(`${user.store}/public-demo`);
  onTestFinished(() => store.close());
  const drained = readRun(store, slow);
  expect(drained).toMatchObject({ status: 'error', error: { code: 'server-stopped' }, evaluation: undefined });
  expect(store.blob(drained.actions[0].screenshot).length).toBeGreaterThan(0);
});

test('flags that would open the demo to more than its shop are refused', async () => {
  const flags = [
    ['--public-demo', '--allow-local'],
    ['--public-demo', '--via', 'codex'],
    ['--host', '127.0.0.1'],
  ];
  for (const given of flags)
    expect(await newUser().json('arcade', ...given)).toMatchObject({ code: 2, error: { code: 'usage' } });
});

test('budgets hold for each client and for all, and a forwarded address counts only behind a proxy', () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const budgets = new Budgets(PUBLIC_BUDGETS, 0);
  const run = (client) => () => budgets.spend(client, 'runs', () => 'ran');
  for (const client of 'aabbccddee') run(client)();
  expect(run('a')).toThrow('2 runs in 10 minutes. Try again in 600 s');
  for (const client of 'fg') run(client)();
  expect(run('h')).toThrow('12 runs for all visitors');
  vi.advanceTimersByTime(600_000);
  expect(run('a')()).toBe('ran');
  const forwarded = '192.0.2.1, 192.0.2.2';
  expect([0, 1, 3].map((proxies) => identifyClient('::ffff:192.0.2.3', forwarded, proxies))).toEqual([
    '192.0.2.3',
    '192.0.2.2',
    '192.0.2.3',
  ]);
  expect(identifyClient('2001:db8::1', '', 0)).toBe(identifyClient('2001:db8::2', '', 0));
});
