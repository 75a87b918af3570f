import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';
import { which } from '../../src/system/process.ts';
import { openTab, serve } from '../arcade/support.ts';
import { filesHolding, newUser } from '../support/cli.ts';
import { click, fill, planOf, startSite, step } from './engine.ts';

const [PIN, SESSION] = ['made-up-pin-4711', 'made-up-session-0123456789'];

test('a pasted plan runs with the login and secret of the Arcade, which also cancels a run from a terminal', async () => {
  const site = await startSite({
    '/': ({ headers }) =>
      headers.cookie === `session=${SESSION}`
        ? '<form action="/in" method="post"><input aria-label="Code" name="pin"><button>Unlock</button></form>'
        : 'Signed out',
    '/in': ({ body }) => (body === `pin=${PIN}` ? `Unlocked with ${PIN} in ${SESSION}` : 'Locked'),
  });
  const actions = [fill('Code', '<secret:PIN>'), click('Unlock')];
  const plan = planOf(site.url, [step('in', { actions, expect: [{ text: 'Unlocked' }] })], { secrets: ['PIN'] });
  const slow = planOf(site.url, [step('wait', { actions: [], expect: [{ text: 'Never' }] })], { waitSeconds: 30 });
  const files = {
    'login.json': JSON.stringify({ cookies: [{ name: 'session', value: SESSION, url: site.url }] }),
    'slow.yaml': stringify(slow),
  };
  const user = newUser({ files, env: { PIN, CRASHTEST_CHROMIUM_SANDBOX: 'off' } });
  const { url } = await serve(user, '0', '--allow-local', '--login', 'login.json', '--secret', 'PIN');
  const browser = await chromium.launch({ executablePath: which('chromium') });
  onTestFinished(() => browser.close());
  const { page, press, see } = await openTab(browser);
  await page.goto(url);
  await press('Journeys');
  await see('This server holds the secrets PIN');
  await page.getByText('Paste a plan in YAML').click();
  await page.getByLabel('YAML').fill(stringify({ ...plan, step: 1 }));
  await press('Propose it');
  await see('No plan was made');
  await page.getByLabel('YAML').fill(stringify(plan));
  await press('Propose it');
  await press('Approve this hash and run');
  await see('The checkpoint holds');
  expect(site.requests.at(-1)).toEqual({ url: '/in', body: `pin=${PIN}` });
  expect([...filesHolding(user.store, PIN), ...filesHolding(user.store, SESSION)]).toEqual([]);

  await press('Journeys');
  const ended = user.json('journey', 'run', 'slow.yaml', '--allow-local', '--yes');
  await page.getByRole('listitem').filter({ hasText: 'running' }).getByRole('link').click();
  await press('Cancel the run');
  expect(await ended).toMatchObject({ status: 'cancelled' });
});
