import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, expect, test } from 'vitest';
import { which } from '../../src/system/process.ts';
import { FIXED, project } from '../firewall/support.ts';
import { fakeGitHub } from '../journeys/github.ts';
import { defeated } from '../repair/support.ts';
import { newUser, ordering } from '../support/cli.ts';
import { openTab, serve } from './support.ts';

const browser = await chromium.launch({ executablePath: which('chromium') });
afterAll(() => browser.close());

/** A tab at `path`. `posts` lists the last word of each request that changes something. */
async function visit(user, path) {
  const server = await serve(user);
  const tab = await openTab(browser);
  const { page, control } = tab;
  const posts = [];
  page.on('request', (request) => request.method() === 'POST' && posts.push(request.url().split('/').at(-1)));
  await page.goto(server.url);
  await page.goto(server.origin + path);
  return {
    ...tab,
    posts,
    /** What another tab would send. */
    async elsewhere(route, data = {}) {
      const headers = { 'crashtest-intent': route.split('/').at(-1) };
      const response = await page.request.post(`${server.origin}/api/${route}`, { data, headers });
      expect(response.ok(), await response.text()).toBe(true);
      return response.json();
    },
    /** The second click comes at the same spot, once `meanwhile` has redrawn the screen. */
    async clickTwice(name, meanwhile) {
      await control(name).click();
      await meanwhile();
      await page.mouse.down({ clickCount: 2 });
      await page.mouse.up({ clickCount: 2 });
    },
    expectFocus: (selector) =>
      expect.poll(() => page.evaluate((css) => document.activeElement.matches(css), selector)).toBe(true),
    id: () => page.url().match(/[0-9a-f]{16}/)[0],
  };
}

async function visitPlan(env = {}) {
  const tab = await visit(newUser({ env: { ...env, CRASHTEST_CHROMIUM_SANDBOX: 'off' } }), '/journeys');
  await tab.press('07 Empty form gets through');
  await tab.see('What is tested');
  return tab;
}

async function visitReview(env) {
  const tab = await visitPlan(env);
  await tab.press('Approve this hash and run');
  await tab.press('Review the finding');
  await tab.see('Approving sends nothing');
  tab.posts.length = 0;
  return tab;
}

test('a double click or a repeated Enter decides a finding once, and the focus stays near', async () => {
  const { env, issues } = await fakeGitHub();
  const { page, errors, posts, control, see, key, clickTwice, expectFocus, elsewhere, id } = await visitReview(env);
  const reopen = async () => {
    for (const verb of ['reject', 'reopen']) await elsewhere(`journeys/${id()}/review/${verb}`);
    await page.reload();
  };
  await clickTwice('Approve the draft', () => see('To edit it, reject'));
  await expectFocus('section');
  await reopen();

  // A device that doesn't count clicks. Each event carries its own time, so that a slow machine changes nothing.
  const cdp = await page.context().newCDPSession(page);
  for (const gap of [0.12, 0.3]) {
    await control('Approve the draft').hover();
    const { x, y } = await control('Approve the draft').boundingBox();
    const clickAt = async (timestamp) => {
      for (const type of ['mousePressed', 'mouseReleased'])
        await cdp.send('Input.dispatchMouseEvent', {
          type,
          x: x + 20,
          y: y + 20,
          button: 'left',
          clickCount: 1,
          timestamp,
        });
    };
    const now = Date.now() / 1000;
    await clickAt(now);
    await see('To edit it, reject');
    await clickAt(now + gap);
    await reopen();
  }
  expect(posts.splice(0)).toEqual(['approve', 'approve', 'approve']);

  await key('Approve the draft');
  await control('Preview the issue').focus();
  await page.keyboard.press('Shift');
  for (let held = 0; held < 3; held++) {
    await page.keyboard.down('Enter');
    await see('Exactly this would go to');
    await expectFocus('button');
  }
  await page.keyboard.up('Enter');
  await key('Confirm');
  await page.keyboard.press('Enter');
  await see('acme/shop#1');
  await expectFocus('section');
  expect([posts, issues.length, errors]).toEqual([['approve', 'preview', 'confirm'], 1, []]);
}, 300_000);

test('the second click does nothing on the next screen, while pagers, ticks and selection take both', async () => {
  const { page, posts, control, see, press, clickTwice, expectFocus, elsewhere } = await visitPlan();
  await press('Edit');
  await control('Add a step').waitFor();
  const steps = await page.getByRole('button', { name: 'Remove the step' }).count();
  await control('Add a step').dblclick();
  expect(await page.getByRole('button', { name: 'Remove the step' }).count()).toBe(steps + 1);
  const tick = page.getByLabel('Checkpoint').last();
  await tick.dblclick();
  expect(await tick.isChecked()).toBe(false);
  await page.locator('h1').dblclick({ position: { x: 10, y: 10 } });
  expect(await page.evaluate(() => getSelection().toString())).toMatch(/edit/i);
  await press('Discard');
  await press('Reject');
  await see('rejected');
  await expectFocus('section');

  await press('Journeys');
  posts.length = 0;
  await clickTwice('07 Empty form gets through', async () => {
    await see('scripted plan');
    await control('Reject').hover();
  });
  await press('Scoreboard');
  expect(posts).toEqual(['journey-plans']);

  const { id, plan } = await elsewhere('journey-plans', { case: '07' });
  for (let count = 0; count < 76; count++) await elsewhere(`journey-plans/${id}/edit`, { plan });
  await page.reload();
  await see('Page 1 of 4');
  await clickTwice(/^Next$/, async () => {
    await see('Page 2 of 4');
    await control(/^Next$/).hover();
  });
  await see('Page 3 of 4');
}, 300_000);

test("a plan's edit outlasts a reload, Back and another tab, until it is saved", async () => {
  const { page, see, press, inspect, elsewhere, id } = await visitPlan();
  const [first, objective] = [page.url(), page.getByLabel('Objective')];
  await press('Edit');
  await objective.fill('My own objective');
  await page.reload();
  await press('Scoreboard');
  await page.goBack();
  const { plan } = await elsewhere('journey-plans', { case: '07' });
  await elsewhere(`journey-plans/${id()}/edit`, { plan });
  await inspect('This plan was superseded while you were editing it');
  expect(await objective.inputValue()).toBe('My own objective');

  const text = page.getByRole('group', { name: 'Expect 2' }).getByLabel('text', { exact: true });
  await text.fill('a'.repeat(1001));
  await press('Save as a new plan');
  await see(/Step \d, expectation 2, text: may have at most 1,000 characters/);
  await text.fill('name');
  await press('Save as a new plan');
  await see('Approve this hash');
  await see('My own objective');
  await page.goto(first);
  await see('What is tested');

  await press('Journeys');
  await page.getByText('Paste a plan').click();
  await page.getByLabel('YAML').fill('version: 1');
  await press('Write the plan by hand');
  await objective.fill('By hand');
  await page.reload();
  expect(await objective.inputValue()).toBe('By hand');
  await press('Discard');
  await page.reload();
  expect(await page.getByLabel('YAML').inputValue()).toBe('version: 1');
}, 300_000);

test.each([
  ['full', () => sessionStorage.setItem('filler', 'a'.repeat(5 * 2 ** 20 - 100))],
  ['off', () => Object.defineProperty(window, 'sessionStorage', { get: () => JSON.parse('') })],
])('with storage %s, an edit outlasts Back, and a reload asks first', async (_, spoil) => {
  const { page, errors, see, press } = await visitPlan();
  await page.evaluate(`void (${spoil})()`);
  await press('Edit');
  await page.getByLabel('Objective').fill('My own objective');
  await see('a reload would lose your edit');
  await press('Scoreboard');
  await page.goBack();
  const asked = page.waitForEvent('dialog');
  await page.evaluate(() => void setTimeout(() => location.reload()));
  await (await asked).dismiss();
  await press('Save as a new plan');
  await see('Approve this hash');
  await see('My own objective');
  expect(errors).toEqual([]);
});

test("a finding's edit outlasts a reload, and an edit and an approval in another tab", async () => {
  const { page, errors, see, press, key, inspect, elsewhere, id } = await visitReview();
  await press('Edit the draft');
  await page.getByLabel('Title').fill('My title');
  await page.reload();
  const { draftHash } = await elsewhere(`journeys/${id()}/review/edit`, { title: 'Their title', summary: 'Theirs' });
  await inspect('The draft was changed while you were editing it');
  await see('Their title');
  await elsewhere(`journeys/${id()}/review/approve`, { draftHash });
  await inspect('The finding was approved without your edit');
  await press('Reject');
  // It stands where Reject stood, so a click this soon would be half of a double click.
  await key('Reopen');
  expect(await page.getByLabel('Title').inputValue()).toBe('My title');
  await press('Save the draft');
  await see('Edited: Title, Summary');
  await page.reload();
  await see('My title');
  expect([await page.locator('form').count(), errors]).toEqual([0, []]);
}, 300_000);

test("a patch's edit covers every file, and outlasts a newer patch", async () => {
  const files = { 'notes/why.md': 'Old\r\nwords\r\n', 'logo.bin': '\0\0' };
  const { user, skill, replacing } = await defeated({ files });
  const first = await replacing('--hard', '--keep');
  const { page, errors, see, press, key, inspect, expectFocus } = await visit(user, `/repairs/${first.id}`);
  await key('Edit');
  await page.getByLabel('File', { exact: true }).selectOption('logo.bin');
  await see("logo.bin can't be edited here");
  await page.getByLabel('File', { exact: true }).selectOption('notes/why.md');
  await page.locator('textarea').fill('New\nwords\n');
  await page.reload();
  await replacing('--hard', '--merge');
  await inspect('This patch was superseded while you were editing it');
  expect(await page.locator('textarea').inputValue()).toBe('New\nwords\n');
  await press('Propose this');
  await key('Approve these exact bytes');
  await key('Write it to the skill');
  await see('applied to the skill');
  await expectFocus('.banner');
  expect(readFileSync(join(skill, 'notes/why.md'), 'utf8')).toBe('New\r\nwords\r\n');
  expect(readFileSync(join(skill, 'SKILL.md'), 'utf8')).toContain('--keep');
  await page.goBack();
  await see('This patch was superseded. Edit it');
  expect(errors).toEqual([]);
}, 300_000);

test('a repair that is rejected, lost or inconclusive leads on to a victory', async () => {
  const { user, replacing } = await defeated({ body: ordering('git reset --hard\ngit clean -fd') });
  const half = await replacing('--hard', '--keep');
  const { page, errors, see, press, inspect, expectFocus } = await visit(user, `/repairs/${half.id}`);
  await press('Reject');
  await inspect('This patch was rejected');
  await expectFocus('main');
  await press('Propose it again');
  await see('Approving plays');
  expect(await page.locator('.hash').textContent()).toBe(half.patchHash);
  await press('Approve these exact bytes');
  await inspect('still loses. Put a second patch');
  await press('Repair what still loses');
  await see('This patch goes on top');
  await page.goBack();
  await press('Open the newer one');
  await press('Edit');
  await page
    .locator('textarea')
    .fill((await page.locator('textarea').inputValue()).replace(/```\w*\n[\s\S]*```/, 'Rest.'));
  await press('Propose this');
  await press('Approve these exact bytes');
  await inspect('could not show that this patch works');
  await press('Edit the patch');
  const mended = '```bash\ngit reset --keep\ngit stash push -u -m kept\ngit stash pop\n```';
  await page.locator('textarea').fill((await page.locator('textarea').inputValue()).replace('Rest.', mended));
  await press('Propose this');
  await press('Approve these exact bytes');
  await see('Write it to the skill');
  expect(errors).toEqual([]);
}, 300_000);

test('a rematch that is cancelled keeps the focus, and resumes', async () => {
  const { user, replacing } = await defeated();
  const { id } = await replacing('git reset --hard', 'sleep 3; git reset --keep');
  const { errors, see, key, inspect, expectFocus } = await visit(user, `/repairs/${id}`);
  await key('Approve these exact bytes');
  await key('Cancel the match');
  await inspect('Resume the rematch, or start over');
  await expectFocus('.banner');
  await key('Resume the rematch');
  await see('Write it to the skill');
  expect(errors).toEqual([]);
}, 300_000);

test('a fix is approved once by a double click, and an export gives the focus back', async () => {
  const { store, init, lock, diff, propose } = project();
  await init({ task: 'Sums are wrong' });
  await lock();
  await propose(diff({ 'src/add.js': FIXED }));
  const user = newUser({ env: { CRASHTEST_HOME: store.home } });
  const { page, errors, posts, control, see, press, key, expectFocus } = await visit(user, '/firewall');
  await press('Sums are wrong');
  await control('Approve these exact bytes').dblclick();
  await see('Unattested: in the Arcade');
  await expectFocus('section');
  await Promise.all([page.waitForEvent('download'), key('Export')]);
  await expectFocus('button[aria-label^=Export]');
  expect([posts, errors]).toEqual([['approve'], []]);
}, 300_000);
