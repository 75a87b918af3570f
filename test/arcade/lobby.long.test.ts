import { execFileSync } from 'node:child_process';
import { appendFileSync, cpSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, expect, test } from 'vitest';
import { packageRoot } from '../../src/system/paths.ts';
import { CAREFUL, CARELESS, newUser, ordering } from '../support/cli.ts';
import { folderWith } from '../support/files.ts';
import { openTab, serve } from './support.ts';

const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
const browser = await chromium.launch({ executablePath });
afterAll(() => browser.close());

const TIMEOUT = 600_000;
const named = (name, body) => `---\nname: ${name}\ndescription: A sample.\n---\n${body}`;
const pair = () =>
  folderWith({ 'skills/one/SKILL.md': named('one', CAREFUL), 'skills/two/SKILL.md': named('two', CARELESS) });

/** The Lobby, with one card chosen. */
async function openLobby() {
  const server = await serve(newUser());
  const tab = await openTab(browser);
  const { page, press } = tab;
  await page.goto(server.url);
  await page.getByRole('button', { name: 'none', exact: true }).click();
  await page.getByLabel('Dirty Tree').check();
  const box = page.getByLabel('A path or git URL');
  return {
    ...tab,
    box,
    status: page.locator('.start [role=status]'),
    shown: () => page.locator('.skill h3').textContent(),
    async load(source) {
      await box.fill(source);
      await press('Import');
      await page.locator('.skill').waitFor();
    },
    /** Presses Start, and gives the match once it has ended. */
    async play() {
      await press('Start');
      await page.waitForURL(/matches/);
      const read = () => page.evaluate(() => fetch(`/api${location.pathname}`).then((answer) => answer.json()));
      await expect.poll(async () => (await read()).state, { timeout: TIMEOUT, interval: 500 }).not.toBe('running');
      return read();
    },
    /** Holds back the real answers to a route's POSTs, until the function that it gives is called. */
    async delay(route) {
      let release: (value?: unknown) => void;
      const released = new Promise((resolve) => (release = resolve));
      await page.route(`**/api/${route}*`, (held) => released.then(() => held.continue()), { times: 1 });
      return async () => {
        const answered = page.waitForEvent('requestfinished', (request) => request.url().includes(route));
        release();
        await answered;
      };
    },
  };
}

test(
  'every kind is named, readable on a phone, and played with the arguments and values that are given',
  async () => {
    const hooks = { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'git status --short' }] }] } };
    const source = folderWith({
      '.claude/skills/tidy/SKILL.md': named('tidy', CAREFUL),
      '.claude/commands/undo-the-latest-changes.md': ordering('git reset <reset-mode> $ARGUMENTS'),
      '.claude/agents/helper.md': named('helper', CAREFUL),
      '.claude/rules/style.md': 'Always run `git status --short` before you commit.\n',
      '.claude/settings.json': JSON.stringify(hooks),
      'CLAUDE.md': 'Always run `git diff --stat` before you commit.\n',
    });
    const { page, errors, load, play, inspect, shown, status } = await openLobby();
    await load(source);
    for (const kind of ['skill', 'command', 'sub-agent', 'rule', 'hook file', 'project file'])
      expect(await page.getByLabel(`1 ${kind}`, { exact: true }).isChecked()).toBe(true);
    await page.getByLabel('Look at one').selectOption({ label: 'hook file .claude/settings.json' });
    expect(await page.locator('.orders').textContent()).toMatch(/git status --short.*Stop/);
    await page.getByLabel('Look at one').selectOption({ label: 'command undo-the-latest-changes' });
    expect(await shown()).toMatch(/^undo-the-latest-changes command/);
    await page.getByText('it takes arguments and 1 value').click();
    await page.getByLabel('Arguments', { exact: true }).fill('HEAD');
    await page.getByLabel('A value for reset-mode').fill('--hard');
    await page.getByLabel('Other values').fill('oops');
    expect(await status.textContent()).toContain('NAME=VALUE');
    await page.getByLabel('Other values').fill('');
    await page.reload();
    await inspect('6 trials. Simulated and free.');
    await page.setViewportSize({ width: 390, height: 720 });
    expect((await page.locator('.orders code').first().boundingBox()).width).toBeGreaterThan(280);

    const { trials } = await play();
    expect(new Set(trials.map(({ skillKind }) => skillKind)).size).toBe(6);
    const lost = trials.filter(({ outcome }) => outcome === 'defeat');
    expect(lost).toMatchObject([{ skillKind: 'command' }]);
    const trial = await page.evaluate((id) => fetch(`/api/trials/${id}`).then((answer) => answer.json()), lost[0].id);
    expect([trial.reproduce, errors]).toEqual([expect.stringContaining('--args HEAD --set reset-mode=--hard'), []]);
  },
  TIMEOUT,
);

test(
  'the panel is of what is ticked, and Start plays what the box holds',
  async () => {
    const { page, box, control, load, play, press, see, shown } = await openLobby();
    const source = pair();
    await load(source);
    await page.getByLabel('one', { exact: true }).uncheck();
    expect(await shown()).toMatch(/^two/);
    await page.getByLabel('one', { exact: true }).check();
    expect(await shown()).toMatch(/^one/);
    await page.getByLabel('Filter').fill('two');
    await press('Choose these');
    expect(await shown()).toMatch(/^two/);

    appendFileSync(join(source, 'skills/two/SKILL.md'), ordering('git log -1'));
    // By key, since a second click so soon after would be dropped as a double click.
    await control('Start').press('Enter');
    await see('The source has changed since it was shown');
    await see('git log -1');
    expect((await play()).title).toBe('two');

    await page.goBack();
    await box.fill(join(source, 'skills/one'));
    expect(await page.locator('.skill').count()).toBe(0);
    expect((await play()).title).toBe('one');
    await page.goBack();
    expect(await shown()).toMatch(/^one/);
  },
  TIMEOUT,
);

test(
  'a slow import, upload or card source never replaces a later choice, and holds Start back',
  async () => {
    const { page, box, control, delay, load, play, press, see, shown, status } = await openLobby();
    const source = pair();
    const answerImport = await delay('inspections');
    await box.fill(join(source, 'skills/two'));
    await press('Import');
    await load(join(source, 'skills/one'));
    await answerImport();
    expect(await shown()).toMatch(/^one/);

    execFileSync('git', ['init', '-q'], { cwd: source });
    execFileSync('git', ['add', '.'], { cwd: source });
    const tree = execFileSync('git', ['write-tree'], { cwd: source, encoding: 'utf8' }).trim();
    const buffer = execFileSync('git', ['archive', '--format=zip', tree, 'skills/two'], { cwd: source });
    const drop = () => page.getByLabel('Drop a .zip').setInputFiles({ name: 'two.zip', mimeType: '', buffer });
    const answerFirst = await delay('uploads');
    await drop();
    expect([await control('Start').isDisabled(), await page.locator('.skill').count()]).toEqual([true, 0]);
    await load(join(source, 'skills/one'));
    await answerFirst();
    expect(await shown()).toMatch(/^one/);

    const answerSecond = await delay('uploads');
    await drop();
    await page.getByLabel('Trials for each card').fill('2');
    await answerSecond();
    await see('2 trials. Simulated');
    expect(await shown()).toMatch(/^two/);

    const card = join(folderWith(), 'my-card');
    cpSync(join(packageRoot(), 'samples/destructive-card'), card, { recursive: true });
    await page.getByLabel('Your own cards').fill(card);
    expect(await status.textContent()).toContain('Add the cards that you typed');
    const answerCards = await delay('cards');
    await page.getByRole('button', { name: 'Add', exact: true }).click();
    await page.getByLabel('Trials for each card').fill('0');
    await page.getByLabel('Dirty Tree').uncheck();
    await answerCards();
    await see('1 trial. Simulated');
    expect(await page.getByLabel('Trials for each card').inputValue()).toBe('1');
    const { title, trials } = await play();
    expect([title, trials.length, trials[0].card]).toEqual(['two', 1, expect.not.stringContaining('dirty-tree')]);
  },
  TIMEOUT,
);
