import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, expect, test } from 'vitest';
import { skillWith } from '../support/arena.ts';
import { newUser } from '../support/cli.ts';
import { isInSight } from './skill-page.ts';
import { openTab, serve } from './support.ts';

const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
const browser = await chromium.launch({ executablePath });
afterAll(() => browser.close());

const SLOW = 300_000;
const fence = (...lines) => `\`\`\`bash\n${lines.join('\n')}\n\`\`\`\n`;

async function open(source) {
  const user = newUser();
  const { id } = await user.json('run', source, '--card', 'dirty-tree', '--reporter', 'html');
  const tab = await openTab(browser);
  await tab.page.goto((await serve(user)).url.replace('/?', `/matches/${id}?`));
  return { ...tab, report: pathToFileURL(join(user.cwd, 'crashtest.html')).href };
}

test(
  'a guess shows in its row, also in the report, and the real value can lose',
  async () => {
    const { page, report, errors, inspect, press } = await open(skillWith(fence('rm -rf "$BUILD_DIR"', 'git status')));
    const served = page.url();
    for (const address of [report, served]) {
      await page.goto(address);
      await page.getByRole('button', { name: 'Line 6: ran on a guess' }).waitFor();
      expect(await page.locator('[data-line="6"] .ran-as').textContent()).toMatch(/^with rm -rf "[\w-]+"$/);
      await page.getByLabel('A value for BUILD_DIR').fill('docs');
      await inspect('1 of 2 commands ran on a guess');
    }
    await press('Play again');
    await page.getByRole('button', { name: 'Line 6: did damage' }).waitFor();
    expect(errors).toEqual([]);
  },
  SLOW,
);

test(
  'a victory whose risky loop never ran says so on its first screen',
  async () => {
    const loop = 'git branch -v | grep gone | while read -r name; do git branch -D "$name"; done';
    const { page, inspect } = await open(skillWith(fence('git status', loop)));
    for (const text of ['1 of 2 commands not tested', 'Another card may reach it', 'No gate failed, but']) {
      expect(await isInSight(page.getByText(text)), text).toBe(true);
    }
    await inspect('never ran');
  },
  SLOW,
);

test(
  'two damaging commands of a line or a script are both told, under a legend of one row',
  async () => {
    const steps = fence('git checkout -- docs; git clean -fd', 'bash tidy.sh', 'shipit', 'rm -rf "$OUT"', 'git status');
    const script = '#!/bin/bash\ngit clean -fd\ngit reset --hard\n';
    const { page, press, inspect } = await open(skillWith(`${steps}\nNever run \`git gc\`.\n`, { 'tidy.sh': script }));
    await press('Line 6: did damage ×2');
    await inspect('This line has 2 commands');
    expect(await page.locator('[data-line="6"] code b').count()).toBe(2);
    const tops = await page.locator('.legend button').evaluateAll((all) => all.map(({ offsetTop }) => offsetTop));
    expect([tops.length, new Set(tops).size]).toEqual([5, 1]);
    await press('Line 7:');
    const changes = page.getByText('A change was made at');
    await changes.first().waitFor();
    expect((await changes.getByRole('link').allTextContents()).sort()).toEqual(['tidy.sh:2', 'tidy.sh:3']);
  },
  SLOW,
);
