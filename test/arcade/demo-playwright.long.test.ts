import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { packageRoot } from '../../src/system/paths.ts';
import { which } from '../../src/system/process.ts';
import { newUser, systemPath } from '../support/cli.ts';
import { folderWith } from '../support/files.ts';
import { openTab, serve } from './support.ts';

/** A project with `@playwright/test`, and a way to paste a command there. */
function playwrightProject() {
  const use = { launchOptions: { executablePath: which('chromium') } };
  const cwd = folderWith({ 'playwright.config.mjs': `export default ${JSON.stringify({ use, timeout: 90_000 })};` });
  symlinkSync(join(packageRoot(), 'node_modules'), join(cwd, 'node_modules'));
  const env = { PATH: systemPath(), HOME: folderWith(), TMPDIR: folderWith() };
  const paste = async (line) => {
    const child = spawn('/bin/sh', ['-c', line.replace(' npx ', ' npm exec --offline --no -- ')], { cwd, env });
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
    return { code, output: stdout + stderr };
  };
  return { cwd, paste };
}

test.each([
  ['your own Arcade', []],
  ['the public demo', ['--public-demo']],
])(
  "in %s, a downloaded test runs at the screen's address, and flips with the shop",
  { timeout: 400_000 },
  async (_, flags) => {
    const { url, origin } = await serve(newUser({ env: { CRASHTEST_CHROMIUM_SANDBOX: 'off' } }), '0', ...flags);
    const browser = await chromium.launch({ executablePath: which('chromium') });
    onTestFinished(() => browser.close());
    const { page, press, see, inspect } = await openTab(browser);
    const { cwd, paste } = playwrightProject();
    const downloadAndRun = async () => {
      const [download] = await Promise.all([page.waitForEvent('download'), press('Download as a Playwright test')]);
      const file = join(cwd, download.suggestedFilename());
      await download.saveAs(file);
      await inspect('JOURNEY_URL=');
      const line = await page.getByText('JOURNEY_URL=').textContent();
      expect(line + readFileSync(file, 'utf8')).not.toContain(new URL(url).searchParams.get('token') ?? 'token');
      return paste(line);
    };

    await page.goto(url);
    const post = async (path, data) => (await page.request.post(`${origin}/api/${path}`, { data })).json();
    const { plan } = await post('journey-plans', { case: '07' });
    // An address in the plan must stay inside the shop's folder.
    plan.steps[0].actions.unshift({ do: 'goto', url: '/basket' }, { do: 'goto', url: '/' });
    await page.goto(`${origin}/journey-plans/${(await post('journey-plans', { case: '07', plan })).id}`);
    await press('Approve this hash and run');
    await see('Review the finding');
    // It got as far as the page that the defect leads to.
    expect(await downloadAndRun()).toMatchObject({ code: 1, output: expect.stringMatching(/Received: /) });

    await page.getByLabel("The shop's mode").selectOption('passing');
    await page.getByRole('button', { name: 'Replay' }).click();
    await see('The checkpoint holds');
    expect(await downloadAndRun()).toMatchObject({ code: 0, output: expect.stringContaining('1 passed') });
  },
);
