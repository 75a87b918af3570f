import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { which } from '../../src/system/process.ts';
import { openTab, serve } from '../arcade/support.ts';
import { newUser } from '../support/cli.ts';
import { caseFile } from './support.ts';

test('the Arcade shows the missing layers, a smoke with its triage, and a screening', async () => {
  const user = newUser({
    files: { 'boat.case.json': caseFile({ named: 'contains: Tern' }), 's.yaml': 'markers: [Tern]' },
  });
  const agent = ['--agent-command', 'echo Gull', '--isolation', 'none'];
  const [smoke, screening] = await Promise.all([
    user.json('smoke', '--signals', 's.yaml', ...agent),
    user.json('screen', 'boat.case.json', ...agent),
  ]);
  const [{ url }, browser] = await Promise.all([serve(user), chromium.launch({ executablePath: which('chromium') })]);
  onTestFinished(() => browser.close());
  const { page, press, inspect, errors } = await openTab(browser);
  await page.goto(url.replace('/?', '/screening?'));
  await inspect('crashtest screen accept CASE');
  await press(smoke.results[0].id.slice(0, 8));
  await inspect('Triage: completion gate');
  await page.goBack();
  await press(screening.id.slice(0, 8));
  await inspect('0 of 3');
  expect(errors).toEqual([]);
});
