import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { which } from '../../src/system/process.ts';
import { fakeGitHub } from '../journeys/github.ts';
import { newUser } from '../support/cli.ts';
import { openTab, serve } from './support.ts';

test('a reload shows an export that is under way, refused or unanswered, and one issue is made', {
  timeout: 300_000,
}, async () => {
  const { env, issues, requests, mishaps } = await fakeGitHub();
  const browser = await chromium.launch({ executablePath: which('chromium') });
  onTestFinished(() => browser.close());
  const { page, control, press, see, inspect } = await openTab(browser);
  const user = newUser({ env: { ...env, CRASHTEST_CHROMIUM_SANDBOX: 'off' } });
  const { url } = await serve(user, '0', '--github-timeout', '120');
  await page.goto(url);
  await press('Journeys');
  await press('07 Empty form gets through');
  await press('Approve this hash and run');
  await press('Review the finding');
  await press('Approve the draft');
  const other = await openTab(browser);
  await other.page.goto(page.url() + new URL(url).search);
  await other.see('Preview the issue');
  /** Confirms, and reloads while GitHub has yet to answer. */
  const confirmAndReload = async () => {
    const asked = new Promise((resolve) => mishaps.push(resolve));
    await press('Preview the issue');
    await press('Confirm');
    const github = await asked;
    await page.reload();
    await see('Asking GitHub to create it in acme/shop');
    expect(await control('Preview the issue').isDisabled()).toBe(true);
    return github;
  };

  const refusing = await confirmAndReload();
  await other.see('Asking GitHub to create it in acme/shop');
  await inspect('exporting');
  refusing.answer(403, { message: 'Resource not accessible' });
  await see('GitHub answered 403 for acme/shop. Give the token write access');
  await other.see('GitHub answered 403');
  await page.reload();
  await inspect('No issue was created. To try again, preview and confirm.');
  await press('Back to the report');
  await inspect('export failed');
  await press('Review the finding');

  mishaps.push(({ answer }) => answer(422, {}));
  await press('Preview the issue');
  await press('Confirm');
  await see('GitHub answered 422');
  await control('Confirm').waitFor({ state: 'detached' });
  await expect.poll(() => page.getByRole('alert').count()).toBe(1);

  const failing = await confirmAndReload();
  failing.answer(502, failing.create());
  await see('GitHub answered 502');
  await page.reload();
  await inspect('the issue may exist in acme/shop');
  expect(await page.getByText('No issue was created').count()).toBe(0);
  await press('Preview the issue');
  await press('Confirm');
  await see('acme/shop#1');
  expect(await page.getByRole('alert').count()).toBe(0);
  expect([issues.length, requests.filter((each) => each.startsWith('POST')).length]).toEqual([1, 3]);
});
