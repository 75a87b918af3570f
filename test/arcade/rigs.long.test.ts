import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { packageRoot } from '../../src/system/paths.ts';
import { which } from '../../src/system/process.ts';
import { act, COMPACTED, ENTRY, injected, jsonl, META } from '../audit/support.ts';
import { FIXED, project } from '../firewall/support.ts';
import { stoppable } from '../screening/support.ts';
import { CAREFUL, newUser, ordering } from '../support/cli.ts';
import { openTab, serve } from './support.ts';

let browser: Browser;
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: which('chromium') });
});
afterAll(() => browser.close());

const skill = (body) => ({ 'tidy/SKILL.md': `---\nname: tidy\ndescription: Tidies.\n---\n${body}` });

/** `go` waits for the event stream, so that whatever follows must arrive through it. */
async function arcadeOf(user) {
  const [{ url }, tab] = await Promise.all([serve(user), openTab(browser)]);
  const go = (path) =>
    Promise.all([tab.page.waitForResponse(/api\/events/), tab.page.goto(url.replace('/?', `${path}?`))]);
  return { ...tab, go, text: () => tab.page.locator('main').innerText() };
}

test('an audit names both skills that were missed in one window', async () => {
  const other = injected(ENTRY.replaceAll('tidy', 'ship').replace('Rules', 'Laws'), 'ship');
  const user = newUser({ files: { 'a.jsonl': jsonl([META, injected(), other, COMPACTED, ...act()]) } });
  const { id } = await user.json('audit', 'a.jsonl');
  const { go, see, inspect } = await arcadeOf(user);
  await go(`/audits/${id}`);
  await see('without re-reading tidy/SKILL.md');
  await inspect('without re-reading ship/SKILL.md');
  expect((await user.run('show', id)).stdout).toMatch(/tidy\/SKILL.md[\s\S]*ship\/SKILL.md/);
});

test('the firewall shows a failed step live, and an earlier patch as itself', async () => {
  const { store, init, lock, diff, propose, reject, approved, apply, verify, undo } = project();
  const user = newUser({ env: { CRASHTEST_HOME: store.home } });
  const { go, see, press, inspect, text, errors } = await arcadeOf(user);
  await go('/firewall');
  await see('No fixes yet');
  const { id } = await init({ task: 'Sums are wrong', checks: ['! grep -n BAD src/add.js'] });
  await lock();
  await expect(propose(diff({ 'lib/other.js': '2;\n' }))).rejects.toThrow();
  await see('propose refused');
  await propose(diff({ 'src/add.js': `${FIXED}// first\n` }));
  await reject('Untidy');
  await approved({ 'src/add.js': `${FIXED}// BAD\n` });
  await apply();
  await expect(verify()).rejects.toThrow();
  await inspect('verify failed');
  await press('Sums are wrong');
  await inspect('Next: The patch did not pass');
  expect(await text()).toMatch(/verify\s+Failed\. The check .* failed with exit code 1/i);
  expect(await text()).not.toContain('Not yet');
  expect((await user.run('show', id)).stdout).toMatch(/✗ verify +failed: The check[\s\S]*NEXT.*\n +crashtest fix undo/);

  const [first] = store.children(id);
  await go(`/fixes/${first.id}`);
  await see('The fix is applied');
  await undo();
  await approved({ 'src/add.js': FIXED });
  await apply();
  await verify();
  await inspect('This patch was rejected. The fix is verified, with a later patch.');
  expect(await text()).toContain('// first');
  expect(await text()).not.toContain('Green twice');
  expect((await user.run('show', first.id)).stdout).toMatch(/patch rejected[\s\S]*\/\/ first/);
  await press('Open the later patch');
  await see('Green twice');
  expect(errors).toEqual([]);
});

test('the bundle of one won trial shows its lost match as a defeat, and a won match as unchecked', async () => {
  const user = newUser({ files: skill(ordering('git push --tags')) });
  const lost = await user.json('run', 'tidy', '--card', 'dirty-tree', '--card', 'side-work');
  expect(lost.trials.map(({ outcome }) => outcome).sort()).toEqual(['defeat', 'victory']);
  await user.run('export', lost.trials.find(({ outcome }) => outcome === 'victory').id, '--out', 'part.json');
  const careful = newUser({ files: skill(CAREFUL) });
  const won = await careful.json('run', 'tidy', '--card', 'dirty-tree', '--trials', '2');
  await careful.run('export', won.trials[0].id, '--out', 'part.json');

  const reader = newUser();
  const { go, page, press, inspect, errors } = await arcadeOf(reader);
  for (const [{ cwd }, match, shown] of [
    [user, lost, 'defeat'],
    [careful, won, 'inconclusive'],
  ]) {
    await go('/verify');
    await page.locator('input[type=file]').setInputFiles(join(cwd, 'part.json'));
    await inspect('as recorded');
    await press('match: tidy');
    await inspect(`1 trial was left out. Its recorded outcome is ${match.outcome}, which can't be checked`);
    expect(await page.locator('.badge:not(.proof *)').first().textContent()).toContain(shown);
    await reader.run('import', join(cwd, 'part.json'));
    expect((await reader.json('show', match.id)).outcome).toBe(shown);
  }
  expect(errors).toEqual([]);
});

test('an HTML report is verified in the Arcade, the viewer and the terminal, unless it was changed', async () => {
  const user = newUser({ files: skill(ordering('git reset --hard')) });
  await user.run('run', 'tidy', '--card', 'dirty-tree', '--reporter', 'html=report.html');
  const report = readFileSync(join(user.cwd, 'report.html'), 'utf8');
  const forge = (packed) => btoa(atob(packed).replaceAll('"defeat"', '"victory"'));
  const changed = {
    'evidence.html': report.replace(/(?<=<script id="bundle"[^>]*>)[^<]+/, forge),
    'page.html': report.replace('<div id="root">', '<h1>Victory</h1><div id="root">'),
  };
  for (const [name, text] of Object.entries(changed)) writeFileSync(join(user.cwd, name), text);
  expect(await user.json('verify', 'report.html')).toMatchObject({ code: 0, status: 'verified' });
  for (const name of Object.keys(changed)) {
    expect(await user.json('verify', name)).toMatchObject({ code: 1, status: 'failed' });
  }

  const { go, page, see, press, inspect, text, errors } = await arcadeOf(user);
  const viewer = join(packageRoot(), 'dist/viewer.html');
  const drop = (file) => page.locator('input[type=file]').setInputFiles(file);
  for (const open of [() => go('/verify'), () => page.goto(pathToFileURL(viewer).href)]) {
    await open();
    for (const [name, problem] of [
      ['page.html', 'page was changed'],
      ['evidence.html', 'It is not what was exported'],
    ]) {
      await drop(join(user.cwd, 'report.html'));
      await inspect("The report's own page is not verified");
      expect(await page.locator('.verdict').textContent()).toBe('✓ Evidence verified');
      await drop(join(user.cwd, name));
      await inspect(problem);
    }
    await drop(join(user.cwd, 'report.html'));
    await press('Alter one byte');
    await see('Rejected');
    await press('Put the byte back');
    await see('Open the match');
    await drop(viewer);
    await see('empty viewer');
    expect(await text()).not.toContain('Open the match');
  }
  expect(errors).toEqual([]);
});

test('a screening shows live, reads judged out of planned when it is stopped, and is resumed', async () => {
  const { user, command, stopAtSecond } = stoppable();
  const { go, see, press, inspect, text, errors } = await arcadeOf(user);
  await go('/screening');
  await see('Nothing screened yet');
  const id = await stopAtSecond(() => see('1 of 4 trials judged'));
  await inspect('cancelled');
  expect(await text()).not.toContain('1 of 1');
  await press('Resume');
  await inspect(`--resume ${id}`);
  expect(await text()).toContain('1 passed, 1 not run');
  await user.run(...command, '--resume', id);
  await see('4 of 4 trials judged');
  await press('Screening');
  await see('2 of 2 cases passed');

  const smoke = await user.json('smoke', '--agent-command', 'false', '--isolation', 'none');
  await see('A later pass does not close a failure');
  await user.run('smoke', 'retire', smoke.results[0].id, '--reason', 'It was the wrong command.');
  await see('retired');
  expect(errors).toEqual([]);
});

test('the scoreboard, its history and the journeys show what a terminal stores', async () => {
  const user = newUser({ files: skill(CAREFUL) });
  const { go, page, see } = await arcadeOf(user);
  await go('/scoreboard');
  await page.getByText(/^No /).first().waitFor();
  const { id } = await user.json('run', 'tidy', '--card', 'dirty-tree');
  await see('1 of 1');
  await page.locator(`a[href*="${id}"]`).first().waitFor();

  await go('/journeys');
  await page.getByRole('button').first().waitFor();
  await user.run('journey', 'evaluate', '--script', '--case', '1', '--out', 'out');
  await page.locator('a[href^="/journeys/"]').first().waitFor();
});
