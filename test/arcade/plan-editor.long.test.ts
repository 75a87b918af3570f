import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { which } from '../../src/system/process.ts';
import { planOf, step } from '../journeys/engine.ts';
import { newUser } from '../support/cli.ts';
import { folderWith } from '../support/files.ts';
import { openTab, serve } from './support.ts';

test('the editor keeps every target and count, and a payment is marked there and named at approval', {
  timeout: 300_000,
}, async () => {
  const within = { role: 'listitem', text: 'Milk' };
  const actions = [
    { do: 'click', role: 'button', name: 'Go' },
    { do: 'dblclick', text: 'Milk' },
    { do: 'check', role: 'checkbox', name: '', within },
    { do: 'reload' },
  ];
  const expectations = [
    { role: 'listitem', count: 0 },
    { role: 'checkbox', nth: 2, checked: true },
    { text: 'Due', within },
  ];
  const plan = planOf('https://shop.example/', [step('a', { actions, expect: expectations })]);
  const user = newUser();
  const file = join(folderWith({ 'plan.yaml': JSON.stringify(plan) }), 'plan.yaml');
  const { id } = JSON.parse((await user.run('journey', 'plan', file, '--json')).stdout);
  const browser = await chromium.launch({ executablePath: which('chromium') });
  onTestFinished(() => browser.close());
  const { page, press, see, inspect } = await openTab(browser);
  const { url, origin } = await serve(user);
  await page.goto(url);
  await page.goto(`${origin}/journey-plans/${id}`);
  await see('Check the checkbox "" in the listitem with the text "Milk"');
  await page.getByRole('button', { name: 'Edit', exact: true }).click();
  await page.getByRole('group', { name: 'Actions 1' }).getByLabel('name', { exact: true }).fill('Pay now');
  await press('Save as a new plan');
  await inspect('looks like a payment');
  await page.getByLabel('May pay').selectOption('yes');
  await press('Save as a new plan');
  await inspect('Step 1: This step may make a real payment');
  const saved = JSON.parse((await user.run('show', page.url().split('/').at(-1), '--json')).stdout);
  expect(saved.plan.steps).toEqual([
    { ...plan.steps[0], retryLimit: 1, pays: true, actions: actions.with(0, { ...actions[0], name: 'Pay now' }) },
  ]);
});
