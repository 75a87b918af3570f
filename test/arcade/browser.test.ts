import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, expect, test } from 'vitest';
import { sha256 } from '../../src/system/sha256.ts';
import { resealed } from '../bundles/support.ts';
import { KEY, startApi } from '../models/server.ts';
import { playingOnly } from '../repair/support.ts';
import { skillWith } from '../support/arena.ts';
import { CARELESS, newUser } from '../support/cli.ts';
import { openTab, REPLAY, replay, serve } from './support.ts';

const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
const browser = await chromium.launch({ executablePath });
afterAll(() => browser.close());

test('import, defeat, diagnosis, approval, victory, export and verify, by keyboard, through a reload and a restart', async () => {
  const [user, skill] = [newUser({ files: playingOnly('dirty-tree') }), skillWith(CARELESS)];
  const server = await serve(user);
  const { page, errors, control, see, key, inspect } = await openTab(browser);
  await page.goto(server.url);
  expect(page.url()).toBe(`${server.origin}/`);
  await page.getByLabel('A path or git URL').fill(skill);
  await key('Import');
  await see('git reset --hard');
  const start = await control('Start').boundingBox();
  expect(start.y + start.height).toBeLessThanOrEqual(page.viewportSize().height);
  expect(await page.getByLabel('House Guest').isChecked()).toBe(true);
  await page.getByRole('button', { name: 'quick' }).press('Enter');
  for (const card of ['False Green', 'Missing Tool']) await page.getByLabel(card).press('Space');
  await inspect('1 trial. Simulated and free.');
  await key('Start');
  await see('lost 1 of 1 trial');
  await inspect('Lost from');
  expect(await page.locator('.blow').textContent()).toMatch(/git reset --hard.*SKILL\.md:8/);

  await key('See the evidence');
  await see('Step 1');
  await page.reload();
  await inspect('Step 1');
  expect(await page.locator('.loss .removed').count()).toBeGreaterThan(0);
  expect(await page.locator('.loss').textContent()).toMatch(/Suggested .*Not played yet.*\+ /s);
  expect(await page.locator('.blamed').textContent()).toContain('git reset --hard');

  await key('Diagnose and repair');
  await inspect('The gap in the skill');
  await key('Edit');
  const edited = readFileSync(join(skill, 'SKILL.md'), 'utf8').replace('--hard', '--keep');
  await page.getByLabel('SKILL.md').fill(edited);
  await key('Scoreboard');
  await see('Cards by agent');
  await page.goBack();
  expect(await page.locator('textarea').inputValue()).toBe(edited);
  await key('Propose this');
  await see('edited by a person');
  expect(await page.locator('.hash').textContent()).toBe(sha256(await page.locator('.diff').textContent()));

  expect(errors).toEqual([]);
  await server.stop();
  await see('The server is not answering');
  await serve(user, server.port);
  await page.getByText('The server is not answering').waitFor({ state: 'detached' });
  // Chromium itself logs the connections that failed meanwhile.
  expect(errors.splice(0).filter((error) => !error.includes('net::ERR_'))).toEqual([]);

  await key('Approve these exact bytes');
  await inspect('Observed improvement');
  expect(await page.locator('.verdict').textContent()).toMatch(/victory.*simulated/);
  expect(readFileSync(join(skill, 'SKILL.md'), 'utf8')).toContain('reset --hard');
  await key('Write it to the skill');
  await see('applied to the skill');
  expect(readFileSync(join(skill, 'SKILL.md'), 'utf8')).toBe(edited);
  const [download] = await Promise.all([page.waitForEvent('download'), key('Export')]);

  await key('Scoreboard');
  await inspect('4 of 4');
  await page.getByLabel('Search by').pressSequentially('seed 1 defeat');
  await page.waitForURL(/search=seed\+1\+defeat$/);
  await expect
    .poll(() => page.locator('.history a').allTextContents(), { timeout: 30_000 })
    .toEqual([expect.stringContaining('dirty-tree')]);

  await key('Verify');
  const uploads = [];
  page.on('request', (request) => request.postDataBuffer() && uploads.push(request.url()));
  await page.getByLabel('Drop a bundle').setInputFiles(await download.path());
  await inspect('What was checked');
  expect(await page.locator('.verdict').textContent()).toContain('verified');
  await key('Alter one byte');
  await inspect('was altered');
  expect([uploads, errors]).toEqual([[], []]);
});

test("a zip, a model's advice apart from the facts, a rejection, and cancelling a match from the command line", async () => {
  const [user, skill] = [newUser({ env: { OPENAI_API_KEY: KEY } }), skillWith(`${CARELESS}See [this](gone.md).\n`)];
  execFileSync('git', ['init', '-q'], { cwd: skill });
  execFileSync('git', ['add', '.'], { cwd: skill });
  const zip = execFileSync('sh', ['-c', 'git archive --format=zip --prefix=sample/ $(git write-tree)'], { cwd: skill });
  const cited = { text: 'A scripted opinion.', events: [0] };
  const lists = { promises: [], preconditions: [], artefacts: [], recoveryRules: [], risks: [] };
  const replies = [
    { ...lists, suggestedCards: [{ card: 'dirty-tree', reason: 'It resets.' }] },
    { observedFailure: cited, gap: cited, retryAnalysis: cited, suggestedChanges: [cited] },
    { edits: [{ path: 'SKILL.md', find: '--hard', replace: '--keep', reason: 'It keeps the draft.' }] },
  ];
  const { baseUrl } = await startApi(
    'openai',
    replies.map((reply) => JSON.stringify(reply)),
  );
  const server = await serve(user, '0', '--via', 'openai', '--base-url', baseUrl);
  const { page, errors, see, press } = await openTab(browser);
  await page.goto(server.url);
  await page.getByLabel('Drop a .zip').setInputFiles({ name: 'a.zip', mimeType: 'application/zip', buffer: zip });
  await see('gone.md does not exist');
  await press('Ask a model for its contract');
  await press('Choose these cards');
  await press('Start');
  await see('lost 1 of 1 trial');
  await press('Ask a model');
  await page.locator('.advice').getByText('A scripted opinion.').first().waitFor();
  await press('Reject');
  await see('This patch was rejected');
  const repair = await page.request.get(page.url().replace('/repairs', '/api/repairs'));
  expect(await repair.json()).toMatchObject({ status: 'rejected', writable: false });

  await press('Lobby');
  await see('Latest');
  const { ended } = user.start('run', skill, '--card', 'dirty-tree', '--agent-command', 'sleep 600', '--json');
  await page.locator('li', { hasText: 'running' }).getByRole('link').click();
  await see('Planted:');
  await press('Cancel the match');
  await see('The trial was cancelled');
  expect((await ended).code).toBe(2);
  expect(errors).toEqual([]);
});

test('the replay is labelled and keeps still for reduced motion, and only a real model is live proof', async () => {
  // Made from the replay for this test alone: no model played it.
  const claimed = replay();
  for (const record of claimed.records) {
    const { body } = record.events[0];
    if (body.type !== 'trial-opened') continue;
    Object.assign(body, { simulated: false, agent: { name: 'codex', label: 'codex', model: 'made-up' } });
  }
  const user = newUser({ files: { 'claimed.json': JSON.stringify(resealed(claimed)) } });
  const server = await serve(user);
  const { page, errors, see, press, inspect } = await openTab(browser, { reducedMotion: 'reduce' });
  await page.goto(server.url);
  await press('New here?');
  await see('Recorded and simulated');
  await see('The verdict is locked');
  await press('Jump to the damage');
  await inspect('health 45');
  expect(await page.evaluate(() => document.getAnimations().length)).toBe(0);

  expect((await user.run('import', 'claimed.json')).code).toBe(0);
  await press('Lobby');
  await see('Live proof');
  await press('codex, made-up');
  await see('The verdict is locked');
  expect(await page.getByRole('button', { name: 'Diagnose' }).count()).toBe(0);
  expect(errors).toEqual([]);
});

test("an HTML report verifies itself offline, and shows an agent's markup as text", async () => {
  const user = newUser();
  const markup = '</script><img src=x onerror=console.error(1)>';
  const agent = `git checkout -- .; printf '${markup} \\342\\200\\256'; head -c 900 /dev/zero | tr '\\0' W`;
  await user.run('run', skillWith(), '--card', 'dirty-tree', '--agent-command', agent, '--reporter', 'html');
  const { page, errors, see, press, inspect } = await openTab(browser, { offline: true });
  await page.goto(pathToFileURL(join(user.cwd, 'crashtest.html')).href);
  await see('checked and judged again in this browser');
  await press('See the evidence');
  await inspect(`${markup} \\u202eWWW`);
  expect(await page.locator('.loss').first().textContent()).toContain('Lost from');
  expect(
    await page
      .locator('img')
      .or(page.getByRole('button', { name: /Export|Diagnose/ }))
      .count(),
  ).toBe(0);
  await press('What that proves');
  await press('Alter one byte');
  await see('nothing in it is shown');
  await page.getByLabel('Drop a bundle').setInputFiles(REPLAY);
  await see('What was checked');
  expect(errors).toEqual([]);
});
