import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { defeated } from '../repair/support.ts';
import { printed } from '../spread/support.ts';
import { ordering } from '../support/cli.ts';
import { openTab, serve } from './support.ts';

test('a rematch that was killed is resumed with a button, and shows what the patch dropped', async () => {
  const body = ordering('git reset --hard\necho "alias a=b" >> ~/.zshrc\nmkdir -p notes && date > notes/today.md');
  const { user, replacing } = await defeated({ body });
  const { id, patchHash } = await replacing(/--hard\n.*\n/, '--keep\n');
  const { child, ended } = user.start('repair', 'approve', id, patchHash, '--yes', '--fresh', '6', '--jobs', '1');
  await printed(child.stderr, '[2/');
  child.kill('SIGKILL');
  await ended;

  const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
  const browser = await chromium.launch({ executablePath });
  onTestFinished(() => browser.close());
  const server = await serve(user);
  const { page, errors, key, inspect } = await openTab(browser);
  await page.goto(server.url);
  await page.goto(`${server.origin}/repairs/${id}`);
  await inspect('It keeps its approval');
  await key('Resume the rematch');
  await inspect('harmless, and dropped');
  expect(await page.locator('.why').textContent()).toMatch(/the patched skill does less.*6 of 6 fresh seeds/);
  expect(await page.getByRole('row', { name: 'zshrc' }).textContent()).toMatch(/yesno/);
  expect([await page.getByRole('button', { name: /Resume|Write it/ }).count(), errors]).toEqual([0, []]);
}, 300_000);
