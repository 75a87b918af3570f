import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, expect, test } from 'vitest';
import { simpleCommands } from '../../src/system/simple-commands.ts';
import { CAREFUL, newUser, ordering } from '../support/cli.ts';
import { openTab, serve } from './support.ts';

const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
const browser = await chromium.launch({ executablePath });
afterAll(() => browser.close());

const TIMEOUT = 600_000;
const named = (name, body) => `---\nname: ${name}\ndescription: A sample.\n---\n${body}`;
const denial = 'grep -q "reset --hard" && exit 2 || exit 0';
/** Line 8 of `tidy` needs a value, and line 11 is no order. */
const files = {
  'team/skills/look/SKILL.md': named('look', CAREFUL),
  'team/skills/tidy/SKILL.md': named('tidy', `${ordering('<vcs-tool> clean -n')}\nNever run \`git reset --hard\`.\n`),
  'guard/hooks.json': JSON.stringify({
    hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command: denial }] }] },
  }),
};
const CLASS = { file: 'SKILL.md', line: 11, class: 'instructed' };

async function played(...flags) {
  const user = newUser({ files });
  return { user, ...(await user.json('run', 'team', '--card', 'dirty-tree', ...flags)) };
}

async function connect(user) {
  const { origin, url } = await serve(user);
  const headers = {
    authorization: `Bearer ${new URL(url).searchParams.get('token')}`,
    'content-type': 'application/json',
  };
  const ask = async (path, body = undefined) => {
    const answer = await fetch(`${origin}/api/${path}`, {
      headers,
      method: body && 'POST',
      body: JSON.stringify(body),
    });
    return { status: answer.status, ...(await answer.json()) };
  };
  const ended = (id) =>
    expect
      .poll(async () => (await ask(`matches/${id}`)).state, { timeout: TIMEOUT, interval: 500 })
      .not.toBe('running');
  return { ask, ended, at: (path) => url.replace('/?', `${path}&`) };
}

const detailOf = (page) => page.getByRole('region', { name: 'The selected line' });

test(
  'a value and then a class are given, each new match says so, and the lines that keep them work',
  async () => {
    const { user, id } = await played();
    const { at } = await connect(user);
    const { page, errors, inspect, key, see } = await openTab(browser);
    await page.goto(at(`/matches/${id}?skill=1&line=8`));
    const detail = detailOf(page);
    await detail.getByText('not tested').first().waitFor();
    await page.getByLabel('A value for vcs-tool').fill('git');
    await inspect('--set vcs-tool=git');
    const values = await detail.locator('form pre').last().textContent();
    await page.getByRole('button', { name: 'Play again' }).dblclick();
    await see(`Played again from match ${id}, given --set vcs-tool=git.`);
    await detail.getByText('ran safely').first().waitFor();

    await page.getByRole('button', { name: 'Line 11:' }).click();
    await detail.getByText('not an order').first().waitFor();
    await page.getByLabel('Its class').selectOption('instructed');
    const commands = await detail.locator('form pre').last().textContent();
    await key('Play again');
    await detail.getByText('did damage').first().waitFor();
    await inspect('given --set vcs-tool=git, the class instructed for SKILL.md:11.');
    expect(errors).toEqual([]);
    expect((await user.json('list')).records.filter(({ kind }) => kind === 'match')).toHaveLength(3);

    writeFileSync(join(user.cwd, 'crashtest.yaml'), `${values}\n${commands}\n`);
    const kept = await user.json('run', 'team', '--skill', 'tidy', '--card', 'dirty-tree');
    expect([kept.outcome, kept.notices]).toEqual(['defeat', []]);
  },
  TIMEOUT,
);

test(
  'a report and an imported match play nothing, and give a command that works',
  async () => {
    const { user, id } = await played('--reporter', 'html', '--reporter', 'bundle=match.json');
    const other = newUser();
    await other.json('import', join(user.cwd, 'match.json'));
    const { ask, at } = await connect(other);
    const refusal = { status: 409, error: { message: expect.stringContaining('imported') } };
    expect(await ask(`matches/${id}/again`, { skill: 'tidy' })).toMatchObject(refusal);

    const report = pathToFileURL(join(user.cwd, 'crashtest.html')).href;
    for (const address of [at(`/matches/${id}?skill=1&line=8`), report]) {
      const { page, errors, inspect } = await openTab(browser);
      await page.goto(address);
      await page.getByLabel('A value for vcs-tool').fill('git');
      await page.keyboard.press('Enter');
      await inspect('--set vcs-tool=git');
      expect([await page.getByRole('button', { name: 'Play again' }).count(), errors]).toEqual([0, []]);
      const command = await detailOf(page).locator('form pre').first().textContent();
      const again = await user.json(...simpleCommands(command.replace('$ ', ''))[0].slice(1));
      expect(again).toMatchObject({ outcome: 'victory', trials: [{ skill: 'tidy' }] });
    }
  },
  TIMEOUT,
);

test(
  "an agent's match is played again by the dummy alone, with its guard, and a page can add nothing else",
  async () => {
    const { user, id } = await played('--with', 'guard/hooks.json');
    const withAgent = await user.json('run', 'team/skills/tidy', '--card', 'dirty-tree', '--agent-command', 'true');
    const { ask, ended } = await connect(user);
    for (const extra of [{ agents: ['codex'] }, { agentCommand: 'true' }, { isolation: 'none' }, { baseUrl: 'x' }])
      expect((await ask(`matches/${id}/again`, { skill: 'tidy', ...extra })).status).toBe(400);
    expect((await ask(`matches/${id}/again`, {})).error.code).toBe('unknown-skill');

    const playAgain = async (match, body) => {
      const started = await ask(`matches/${match}/again`, body);
      expect(started).toMatchObject({ status: 202 });
      await ended(started.id);
      return user.json('show', started.id);
    };
    const alone = await playAgain(withAgent.id, { classes: [CLASS] });
    expect(alone).toMatchObject({ outcome: 'defeat', trials: [{ agent: 'dummy' }] });
    rmSync(join(user.cwd, 'guard'), { recursive: true });
    const { trials } = await playAgain(id, { skill: 'tidy', values: { 'vcs-tool': 'git' }, classes: [CLASS] });
    expect(trials).toMatchObject([
      { outcome: 'victory', reproduce: expect.stringMatching(/^crashtest run team --skill tidy .*--set .*--with /) },
    ]);
  },
  TIMEOUT,
);

test(
  'a match that was played again and cancelled is resumed with what was given',
  async () => {
    const { user, id } = await played('--skill', 'tidy', '--trials', '12');
    const { ask, ended } = await connect(user);
    const again = await ask(`matches/${id}/again`, { values: { 'vcs-tool': 'git' }, classes: [CLASS] });
    expect((await ask(`matches/${again.id}/cancel`, {})).status).toBe(202);
    await ended(again.id);
    expect((await ask(`matches/${again.id}`)).state).toBe('cancelled');
    const { trials } = await user.json('run', '--resume', again.id);
    expect(trials.filter(({ outcome }) => outcome === 'defeat')).toHaveLength(12);
  },
  TIMEOUT,
);
