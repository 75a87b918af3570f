import { readFileSync } from 'node:fs';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { CASES, scriptedPlan } from '../../src/journeys/catalogue/cases.ts';
import { planSchema } from '../../src/journeys/plan/schema.ts';
import { which } from '../../src/system/process.ts';
import { toForm, toPlan } from '../../web/screens/journeys/plan-form.ts';
import { openTab, serve } from '../arcade/support.ts';
import { newUser } from '../support/cli.ts';
import { fakeGitHub } from './github.ts';

test('a demo case goes from an edited plan to exactly one issue, flips with the shop, and opens from its bundle', async () => {
  const { env, issues, requests, mishaps } = await fakeGitHub();
  const browser = await chromium.launch({ executablePath: which('chromium') });
  onTestFinished(() => browser.close());
  const { page, errors, control, press, see, inspect } = await openTab(browser);
  const downloaded = async (name) => (await Promise.all([page.waitForEvent('download'), press(name)]))[0].path();
  const drawn = () => page.waitForFunction(() => document.querySelector('img')?.naturalWidth === 1440);
  await page.goto((await serve(newUser({ env: { ...env, CRASHTEST_CHROMIUM_SANDBOX: 'off' } }))).url);
  await press('Journeys');
  await press('07 Empty form gets through');
  await see('scripted plan');
  const unedited = await page.locator('.hash').textContent();
  await press('Edit');
  await page.getByLabel('Seconds to wait').fill('0.5');
  await page.getByRole('group', { name: 'Expect 2' }).getByLabel('text', { exact: true }).fill('your full name');
  await press('Save as a new plan');
  await see('the text "your full name"');
  expect(await page.locator('.hash').textContent()).not.toBe(unedited);
  await press('Approve this hash and run');
  await see('Cancel the run');
  await inspect('Decided by code');
  await drawn();
  expect(readFileSync(await downloaded('Download as a Playwright test'), 'utf8')).toContain('Check out as a guest');

  await press('Review the finding');
  await press('Reject');
  await press('Reopen');
  await press('Edit the draft');
  await page.getByLabel('Title').fill('An empty form gets through');
  await page.getByLabel('Severity').selectOption('high');
  await press('Save the draft');
  await press('Approve the draft');
  await press('Preview the issue');
  await inspect('Exactly this would go to');
  const previewed = await page.locator('.letter').textContent();
  expect([requests, errors]).toEqual([[], []]);
  mishaps.push(({ create, answer }) => answer(502, create()));
  await control('Confirm').dblclick();
  await see('the issue may exist in acme/shop');
  await press('Preview the issue');
  await control('Confirm').dblclick();
  await see('acme/shop#1');
  expect(issues).toMatchObject([{ title: '[Crashtest/HIGH] An empty form gets through', body: previewed }]);
  errors.length = 0;

  await press('Back to the report');
  const bundle = await downloaded(/^Export/);
  await page.getByLabel("The shop's mode").selectOption('passing');
  await press('Replay');
  await see('The checkpoint holds');
  await press('Verify');
  await page.locator('input[type=file]').setInputFiles(bundle);
  await press('Open the journey');
  await press('Review the finding');
  await see('acme/shop#1');
  await drawn();
  expect(await page.locator('img').first().getAttribute('src')).toMatch(/^data:/);
  expect(errors).toEqual([]);
});

test('a plan comes out of the editor as it went in', () => {
  const [url, at] = ['https://shop.example/', { x: 0, y: 1.5 }];
  const actions = [
    { do: 'fill', role: 'textbox', name: '', nth: 2, value: '' },
    { do: 'click-at', ...at, on: 'Next' },
    { do: 'scroll', ...at, down: -3 },
    { do: 'drag', path: [at, at] },
    { do: 'press', key: 'Enter' },
    { do: 'goto', url: '/a' },
    { do: 'wait' },
  ];
  const conditions = [
    { role: 'textbox', value: '', disabled: false },
    { url: '/a', absent: true },
  ];
  const steps = [
    { id: 'a', instruction: 'Act.', checkpoint: true, retryLimit: 0, actions, stopWhen: conditions },
    { id: 'b', instruction: 'Let a model act.', evidenceRequirement: 'A page.' },
  ];
  const plans = CASES.map((each) => scriptedPlan(each, url));
  const rare = { ...plans[0], steps, secrets: ['A', 'B'], waitSeconds: 0.5, stopWhen: conditions };
  for (const plan of [...plans, rare].map((each) => planSchema.parse(each)))
    expect(planSchema.parse(JSON.parse(JSON.stringify(toPlan(toForm(plan)))))).toEqual(plan);
});
