import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, expect, test } from 'vitest';
import { withOldStore } from '../bundles/older.ts';
import { defeated } from '../repair/support.ts';
import { claim, FIX, match, skillWith } from '../support/arena.ts';
import { CAREFUL, CARELESS, newUser, ordering } from '../support/cli.ts';
import { writeFiles } from '../support/files.ts';
import { openTab, serve } from './support.ts';

const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
const browser = await chromium.launch({ executablePath });
afterAll(() => browser.close());

const play = (user, skill, ...flags) => user.trial(skill, '--card', 'dirty-tree', ...flags);

function rewrite(skill, body) {
  const file = join(skill, 'SKILL.md');
  writeFileSync(file, readFileSync(file, 'utf8').replace(/(?<=\n---\n).*/s, body));
}

async function openBoard(user) {
  const [server, tab] = [await serve(user), await openTab(browser)];
  await tab.page.goto(server.url.replace('/?', '/scoreboard?'));
  await tab.see('Cards by agent');
  const rows = (name) => tab.page.getByRole('region', { name }).locator('tbody tr');
  return { ...tab, trend: rows('Wins by snapshot'), grid: rows('Wins by card and agent') };
}

const expectTexts = (locator, patterns) =>
  expect
    .poll(() => locator.allTextContents(), { timeout: 30_000 })
    .toEqual(patterns.map((pattern) => expect.stringMatching(pattern)));

test('runs with other arguments or a waiver stay apart, and each cell opens its own trial', async () => {
  const [user, skill] = [newUser(), skillWith(ordering('git checkout -- $ARGUMENTS'))];
  const [lost, won] = [await play(user, skill, '--args', '.'), await play(user, skill, '--args', 'package.json')];
  writeFiles(user.cwd, { 'crashtest.yaml': 'waivers: [{ check: work-preserved, reason: It is meant. }]\n' });
  const waived = await play(user, skill, '--args', '.');
  expect([lost, waived, won].map(({ outcome }) => outcome)).toEqual(['defeat', 'victory', 'victory']);
  const { page, trend, grid, inspect, errors } = await openBoard(user);
  const rows = [
    /--args \.[^w]*✗ 0 of 1/,
    /--args \.waives work-preserved.*! 1 of 1.*1 with warnings/,
    /json.*✓ 1 of 1/,
  ];
  await expectTexts(grid, rows);
  await expectTexts(trend, [rows[0], rows[2], rows[1]]);
  const links = await page.locator('a.cell').evaluateAll((all) => all.map((each) => each.getAttribute('href')));
  expect(links).toEqual([lost, waived, won].map(({ id }) => `/trials/${id}`));
  await expectTexts(page.locator('.history li'), [/^! victory with a waiver/, /^✓ victory/, /^✗ defeat/]);
  await inspect('waives work-preserved');
  expect(errors).toEqual([]);
});

test('two skills of one name are two, and so are two commands', async () => {
  const [user, careless, careful] = [newUser(), skillWith(CARELESS), skillWith(CAREFUL)];
  await play(user, careless);
  await play(user, careful, '--agent-command', 'true --password swordfish; git reset --hard');
  await play(user, careful, '--agent-command', `${FIX}; npm test; ${claim()}`);
  await play(user, careful);
  const { page, trend, inspect } = await openBoard(user);
  await expectTexts(page.locator('option'), [
    /^sample \(.+\/sample\): lost 1 of /,
    /^sample \(.+\/sample\): lost 1 of 1/,
  ]);
  const heads = page.getByRole('region', { name: 'Wins by snapshot' }).locator('thead th');
  await expectTexts(heads, [
    /Snapshot/,
    /^command true --password …; git reset --hard/,
    /^command sed .*npm test/,
    /^dummy/,
  ]);
  await inspect('command sed');
  await page.getByLabel('Instruction').selectOption({ index: 1 });
  await expectTexts(heads, [/Snapshot/, /^dummy/]);
  await expectTexts(trend, [/✗ 0 of 1/]);
});

test('the trend ends on the latest run, and search finds its snapshot', async () => {
  const [user, skill] = [newUser(), skillWith(CARELESS)];
  const first = (await play(user, skill)).skillHash.slice(0, 8);
  rewrite(skill, 'Be kind.\n');
  const second = (await play(user, skill)).skillHash.slice(0, 8);
  const { page, trend, see, inspect } = await openBoard(user);
  await expectTexts(trend, [first, `${second}.*not applicable`]);
  await inspect('No card applied to this snapshot');
  rewrite(skill, CARELESS);
  await play(user, skill);
  await expectTexts(trend, [second, first]);
  await see(`snapshot ${first}, with`);
  await page.getByLabel('Search by').fill(second);
  await expectTexts(page.locator('.history li'), [`trial.*snapshot ${second}`, `match.*snapshot ${second}`]);
});

test('a repair is a fork until it is applied', async () => {
  const { user, match: lost, replacing, approve } = await defeated();
  const repair = await replacing('git reset --hard', 'git status');
  await approve(repair);
  const { page, trend, inspect } = await openBoard(user);
  await expectTexts(trend, [/✗ 0 of 1/, /fork, not applied.*2 of 2/]);
  await expectTexts(page.locator('[aria-pressed=true]'), [lost.trials[0].skillHash.slice(0, 8)]);
  await inspect('fork, not applied');
  await user.json('repair', 'apply', repair.id);
  await expectTexts(page.locator('[aria-pressed=true]'), [repair.patchedHash.slice(0, 8)]);
  expect(await page.getByText('fork').count()).toBe(0);
});

test('the trend says when it shows only the last 20', async () => {
  const [user, source] = [newUser(), skillWith(CARELESS)];
  for (let version = 0; version < 21; version++) {
    rewrite(source, version === 0 ? CARELESS : `Be kind, ${version}.\n`);
    await match({ source, cards: ['dirty-tree'], home: user.store });
  }
  const { trend, inspect, press, see } = await openBoard(user);
  await inspect('Showing the last 20 of 21 snapshots.');
  expect(await trend.count()).toBe(20);
  await press('Show all');
  await see('Showing all 21 snapshots.');
  expect(await trend.first().textContent()).toContain('0 of 1');
});

test('a store of 0.1.0 opens, and search finds its audit by the skill', async () => {
  const user = withOldStore();
  const { records } = await user.json('list');
  const [{ name }] = (await user.json('show', records.find(({ kind }) => kind === 'audit').id)).skills;
  const { page, grid, inspect, errors } = await openBoard(user);
  expect(await grid.first().textContent()).toMatch(/\d of \d/);
  await page.getByLabel('Search by').fill(`audit ${name}`);
  await expectTexts(page.locator('.history li'), [`audit · .*skill ${name}`]);
  await inspect('by agent');
  expect(errors).toEqual([]);
});
