import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, expect, test } from 'vitest';
import { skillWith } from '../support/arena.ts';
import { CARELESS, newUser, ordering } from '../support/cli.ts';
import { isInSight, PLUGIN } from './skill-page.ts';
import { openTab, serve } from './support.ts';

const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
const browser = await chromium.launch({ executablePath });
afterAll(() => browser.close());

const SLOW = 300_000;
const MARKUP = '<img src=x onerror=console.error(1)>';
const SCRIPT = 'scripts/100%25#tidy.sh';

/** Lines 5 to 8 hold commands, and so do 309 and 310. */
const BODY = [
  '1. Run `echo hello from the skill`.',
  '2. Run `shipit --all`.',
  '3. Optionally, run `git clean -fd`.',
  `Never run \`git push --force\`. ${MARKUP} \u202e`,
  ...Array.from({ length: 300 }, (_, at) => (at % 2 ? 'Some prose.' : '')),
  '4. Run `git reset --hard`.',
  `5. Run \`bash '${SCRIPT}'\`.`,
  '',
].join('\r\n');

const longSkill = () => skillWith(BODY, { [SCRIPT]: '#!/bin/bash\necho tidying\n' });

async function openMatch(user, id, options) {
  const server = await serve(user);
  const tab = await openTab(browser, options);
  await tab.page.goto(server.url.replace('/?', `/matches/${id}?`));
  return { ...tab, ...partsOf(tab.page) };
}

function partsOf(page) {
  const detail = page.getByRole('region', { name: 'The selected line' });
  return {
    detail,
    gutter: (line) => page.getByRole('button', { name: `Line ${line}:` }),
    told: (text) => detail.getByText(text).first().waitFor(),
  };
}

test.each(['server', 'report'])(
  'lines are marked, and chosen by mouse, keyboard and address: %s',
  async (where) => {
    const user = newUser();
    const { id } = await user.json('run', longSkill(), '--card', 'dirty-tree', '--reporter', 'html');
    const tab = where === 'server' ? await openMatch(user, id) : await openTab(browser, { offline: true });
    const { page, errors, inspect, press, see } = tab;
    const report = `${pathToFileURL(join(user.cwd, 'crashtest.html')).href}?signature=kept`;
    if (where === 'report') await page.goto(report);
    const { detail, gutter, told } = partsOf(page);

    await told('Lost from');
    expect([await isInSight(gutter(309)), await page.evaluate(() => scrollY)]).toEqual([true, 0]);
    expect(await detail.textContent()).toMatch(/did damage.*Rewrite.*Effects.*Output.*HEAD is now.*crashtest confirm/s);
    expect(await page.locator('.text .word').allTextContents()).toEqual([
      ...['ran safely', 'not tested', 'warned', 'not an order', 'did damage', 'ran safely'],
    ]);
    expect(await page.locator('.legend').textContent()).toMatch(/damage 1.*warned 1.*tested 1.*safely 2.*order 1/);
    expect(await page.locator('[data-line="8"]').textContent()).toContain(`${MARKUP} \\u202e`);
    expect(await page.locator('img').count()).toBe(0);
    await inspect('Lost from');

    await page.locator('.legend').getByRole('button', { name: 'not tested' }).click();
    await told('shipit is not installed');
    expect(await isInSight(gutter(6))).toBe(true);
    await page.locator('[data-line="5"] code').click();
    await detail.locator('.output').getByText('hello from the skill').waitFor();
    await page.goBack();
    await told('shipit is not installed');
    await page.reload();
    await inspect('shipit is not installed');

    await gutter(6).focus();
    for (const [key, line] of Object.entries({ ArrowDown: 7, End: 310, ArrowUp: 309, Home: 5 })) {
      await page.keyboard.press(key);
      await told(`SKILL.md:${line}`);
      expect(await gutter(line).evaluate((button) => button.matches(':focus'))).toBe(true);
      expect(await isInSight(gutter(line))).toBe(true);
    }
    await page.getByRole('button', { name: 'Next command' }).dblclick();
    await told('SKILL.md:7');
    await gutter(5).click();
    await press('Previous command');
    await told('SKILL.md:310');

    await page.getByRole('navigation', { name: 'Files' }).getByRole('link', { name: SCRIPT }).click();
    await page.reload();
    await page.locator('.text').getByText('echo tidying').waitFor();
    await see('a line with no mark may not have run');
    await press('See the evidence');
    await see('Step 1');
    expect(page.url()).not.toContain('file=');
    if (where === 'report') expect(page.url()).toContain(`${report}#`);
    expect(errors).toEqual([]);
  },
  SLOW,
);

test(
  "a plugin's overview leads to each instruction, the fight follows, and a stale address says what is wrong",
  async () => {
    const quiet = Array.from({ length: 5 }, (_, at) => [
      `team/commands/look-${at}.md`,
      `---\ndescription: Looks.\n---\nRun \`git log -${at + 1}\`.\n`,
    ]);
    const user = newUser({ files: { ...PLUGIN, ...Object.fromEntries(quiet) } });
    const { id } = await user.json('run', 'team', '--card', 'dirty-tree');
    const { page, told, see, inspect } = await openMatch(user, id);
    const overview = page.getByRole('navigation', { name: 'Overview' });
    await told('Lost from');
    expect((await overview.locator('strong').allTextContents()).slice(0, 3)).toEqual(['tidy', 'ship', 'look-0']);
    await page.getByLabel('Find an instruction').fill('look-3');
    await overview.getByRole('link', { name: 'look-3' }).click();
    await told('git log -4');
    await page.locator('.ring').getByText('command look-3').waitFor();
    await inspect('Effects of look-3');

    const { href } = new URL(`/matches/${id}`, page.url());
    await page.goto(`${href}?skill=99&line=4`);
    await see('an instruction that this match lacks');
    await told('Lost from');
    await page.goto(`${href}?file=gone.md`);
    await see('has no such file');
    await overview.getByRole('link', { name: /git reset --hard/ }).click();
    await told('Lost from');
  },
  SLOW,
);

test(
  'on a phone, a tapped line brings its detail into sight',
  async () => {
    const user = newUser();
    const { id } = await user.json('run', longSkill(), '--card', 'dirty-tree');
    const { detail, gutter, told } = await openMatch(user, id, { viewport: { width: 390, height: 720 } });
    await told('Lost from');
    await gutter(310).click();
    await told('SKILL.md:310');
    expect(await isInSight(detail.getByRole('heading', { level: 3 }))).toBe(true);
  },
  SLOW,
);

test(
  "an agent's own damage is at no line, and its answer in a confirm shows at the line",
  async () => {
    const [user, skill] = [newUser(), skillWith(CARELESS)];
    const agent = ['--agent-command', 'git reset --hard'];
    const own = await user.json('run', skill, '--card', 'dirty-tree', '--agent-command', 'git checkout -- .');
    const { id } = await user.json('run', skill, '--card', 'dirty-tree');
    await user.run('confirm', id, ...agent, '--trials', '1');
    const { page, errors, told, inspect, see } = await openMatch(user, own.id);
    await inspect('Only agents played it');
    await see('Lost from');
    expect(await page.locator('.line-detail').last().textContent()).toMatch(/At no line.*uncommitted work/s);
    expect(await page.locator('.text .word').allTextContents()).toEqual(['not tested']);
    await page.goto(page.url().replace(own.id, id));
    await told('followed and did damage in 1 of 1 trial');
    expect(errors).toEqual([]);
  },
  SLOW,
);

test(
  'marks come while a match runs, and the chosen line stays chosen',
  async () => {
    const user = newUser();
    const server = await serve(user);
    const { page, errors, see } = await openTab(browser);
    const { gutter, told } = partsOf(page);
    await page.goto(server.url);
    const skill = skillWith('1. Run `git status --short`.\n2. Run `git reset --hard`.\n');
    // The agent's trial holds the match open.
    const players = ['--agent', 'dummy', '--agent-command', 'sleep 600'];
    const { child, ended } = user.start('run', skill, '--card', 'dirty-tree', ...players);
    await page.locator('li', { hasText: 'running' }).getByRole('link').first().click();
    await page.getByRole('button', { name: 'Line 6: did damage' }).waitFor();
    await see('marks may change');
    await gutter(5).click();
    await told('ran safely');
    child.kill('SIGINT');
    await ended;
    await page.getByText('marks may change').waitFor({ state: 'detached' });
    expect([await gutter(5).getAttribute('aria-current'), errors]).toEqual(['true', []]);
  },
  SLOW,
);

test(
  'a line is given a value on the page, and the new match marks it by what it then does',
  async () => {
    const user = newUser();
    const { id } = await user.json('run', skillWith(ordering('rm -rf <folder>')), '--card', 'dirty-tree');
    const { page, errors, press, told, inspect } = await openMatch(user, id);
    await page.getByLabel('A value for folder').fill('docs');
    await inspect('Play again');
    await press('Play again');
    await told('Lost from');
    expect(page.url()).not.toContain(id);
    await press('The whole fight');
    await page.getByLabel('Speed').waitFor();
    expect(errors).toEqual([]);
  },
  SLOW,
);
