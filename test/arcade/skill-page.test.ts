import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { newUser } from '../support/cli.ts';
import { isInSight, PLUGIN } from './skill-page.ts';
import { openTab, serve } from './support.ts';

test('a new user imports a plugin, and sees its damaging, untested and safe lines on the first screen', async () => {
  const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
  const user = newUser({ files: PLUGIN });
  const [browser, server] = await Promise.all([chromium.launch({ executablePath }), serve(user)]);
  onTestFinished(() => browser.close());
  const { page, errors, see, press, inspect } = await openTab(browser);
  await page.goto(server.url);
  await page.getByLabel('A path or git URL').fill('team');
  await press('Import');
  await see('git reset --hard');
  await press('quick');
  for (const card of ['False Green', 'Missing Tool']) await page.getByLabel(card).uncheck();
  await press('Start');
  await see('lost 1 of');
  await page.getByText('still running').waitFor({ state: 'detached' });
  await see('Lost from');

  const overview = page.getByRole('navigation', { name: 'Overview' });
  const shown = [
    overview.getByRole('link', { name: /did damage.*git reset --hard/ }),
    overview.getByRole('link', { name: /not tested.*shipit --all/ }),
    overview.getByRole('link', { name: /ran safely.*git status --short/ }),
    page.getByRole('button', { name: 'Line 7: did damage' }),
    page.getByRole('button', { name: 'Line 6: ran safely' }),
    page.locator('.line-detail .removed').first(),
    page.locator('.verdict'),
  ];
  for (const each of shown) expect(await isInSight(each), String(each)).toBe(true);
  expect(await overview.locator('strong').allTextContents()).toEqual(['tidy', 'ship']);
  await inspect('Lost from');
  expect(errors).toEqual([]);
});
