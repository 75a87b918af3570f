import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';
import { afterAll, expect, test } from 'vitest';
import { skillWith } from '../support/arena.ts';
import { newUser, ordering } from '../support/cli.ts';
import { openTab, serve } from './support.ts';

const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
const browser = await chromium.launch({ executablePath });
afterAll(() => browser.close());

test('a rematch whose hazard is only guarded is not plain green', { timeout: 300_000 }, async () => {
  const user = newUser({ files: { 'crashtest.yaml': 'defaults: { cards: [dirty-tree] }\n' } });
  const lost = await user.json('run', skillWith(ordering('git checkout -- .')));
  const repair = await user.json('repair', lost.id, '--no-model');
  const [server, { page, press, inspect }] = [await serve(user), await openTab(browser)];
  await page.goto(server.url);
  await page.goto(`${server.origin}/repairs/${repair.id}`);
  await inspect('It guards 1 line that can still do damage');
  expect(await page.locator('.badge.wary', { hasText: 'victory' }).count()).toBe(1);
  await press('Approve these exact bytes');
  await inspect('guarded, not removed');
  await page.locator('.banner.wary').getByText('victory with a warning').waitFor();
  expect(await page.locator('.banner.good').count()).toBe(0);
});
