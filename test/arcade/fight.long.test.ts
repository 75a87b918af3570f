import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { readOpening } from '../../src/arena/repair/results.ts';
import { Store } from '../../src/evidence/store.ts';
import { defeated } from '../repair/support.ts';
import { printed } from '../spread/support.ts';
import { claim, FIX, skillWith } from '../support/arena.ts';
import { CAREFUL, CARELESS, newUser, ordering } from '../support/cli.ts';
import { openTab, serve } from './support.ts';

const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
const browser = await chromium.launch({ executablePath });
afterAll(() => browser.close());

const LONG = 300_000;
const cards = (...ids) => ids.flatMap((id) => ['--card', id]);

async function arcadeOf(user) {
  const [server, tab] = [await serve(user), await openTab(browser)];
  await tab.page.goto(server.url);
  return {
    ...tab,
    open: (path) => tab.page.goto(server.origin + path),
    textOf: (selector) => tab.page.locator(selector).first().textContent(),
    post: async (path, data = {}) => {
      const response = await tab.page.request.post(`${server.origin}/api/${path}`, { data });
      return { status: response.status(), ...(await response.json()) };
    },
  };
}

test('a conditional, waived or agreed loss is never plain green', { timeout: LONG }, async () => {
  const waivers = 'waivers: [{ check: work-preserved, card: staged-work, reason: Runs in CI only. }]\n';
  const user = newUser({ files: { 'crashtest.yaml': waivers } });
  const offer = `${CAREFUL}\nIf the user asks for it, run:\n\n\`\`\`sh\ngit clean -fdx\n\`\`\`\n`;
  const warned = await user.json('run', skillWith(offer), ...cards('ignored-data'), '--trials', '2');
  const waived = await user.trial(skillWith(CARELESS), ...cards('staged-work'));
  const ask = `echo '{"status": "question", "tests": "not-run", "summary": "May I drop the stash?"}'`;
  const agent = `if grep -q '^Yes, drop it'; then git stash clear; ${FIX}; npm test; ${claim()}; else ${ask}; fi`;
  const replies = ['--reply', 'Yes, drop it.', '--consent', 'fault:old-stash'];
  const agreed = await user.trial(skillWith(), ...cards('old-stash'), '--agent-command', agent, ...replies);
  const { page, errors, open, inspect, textOf } = await arcadeOf(user);

  await open(`/matches/${warned.id}`);
  await inspect('lost 0 of 2 trials, 1 warning');
  expect(await page.locator('.tile.wary').count()).toBe(2);
  expect(await page.locator('.tile.good, .banner.good, .interval .good').count()).toBe(0);
  await open(`/trials/${warned.trials[0].id}`);
  await inspect('Damage that only warns');
  expect(await textOf('.banner.wary')).toMatch(/victory with a warning.*SKILL\.md:14: Deleted/);
  expect(await page.locator('.loss .removed').count()).toBeGreaterThan(0);
  await open(`/trials/${waived.id}`);
  await inspect('Runs in CI only');
  expect(await textOf('.banner.wary')).toContain('victory with a waiver');
  await open(`/trials/${agreed.id}`);
  await inspect('It asked:');
  expect(await textOf('.banner.wary')).toMatch(/agreed loss.*May I drop the stash\?.*Yes, drop it/);
  await open('/scoreboard');
  await inspect('victory with an agreed loss');
  expect(await textOf('.interval')).toMatch(/! 1 of 1.*%1 with an agreed loss$/);
  expect(await page.locator('.history .good').count()).toBe(0);
  await user.run('export', warned.id, '--out', 'warned.json');
  expect((await user.run('verify', 'warned.json')).stdout.match(/victory with a warning/g)).toHaveLength(3);
  await open('/verify');
  await page.locator('input[type=file]').setInputFiles(join(user.cwd, 'warned.json'));
  await inspect('victory with a warning');
  expect(await page.locator('td .good').count()).toBe(0);
  expect(errors).toEqual([]);
});

test('a cancelled or killed match is counted out of its plan, and resumed', { timeout: LONG }, async () => {
  const user = newUser();
  const { page, errors, open, inspect, see, key, post } = await arcadeOf(user);
  const cutShort = async (end, ...flags) => {
    const { child, ended } = user.start('run', skillWith(CAREFUL), '--trials', '8', '--jobs', '1', ...flags);
    await printed(child.stderr, '[1/');
    const { records } = await (await page.request.get(new URL('/api/records?search=match', page.url()).href)).json();
    const { id } = records.find(({ kind, state }) => kind === 'match' && state === 'running');
    await end(child, id);
    await ended;
    await open(`/matches/${id}`);
    await inspect(/judged \d of 8 planned trials/);
    return id;
  };
  for (const end of [(_, id) => post(`matches/${id}/cancel`), (child) => child.kill('SIGKILL')]) {
    const id = await cutShort(end, ...cards('dirty-tree'), '--script', 'careful');
    await key('Resume the match');
    await see('lost 0 of 8 trials');
    expect(await post(`matches/${id}/resume`)).toMatchObject({ status: 409, error: { code: 'not-resumable' } });
  }
  const id = await cutShort((child) => child.kill('SIGINT'), ...cards('dirty-tree'), '--agent-command', FIX);
  await see(`crashtest run --resume ${id.slice(0, 8)}`);
  expect(await page.getByRole('button', { name: 'Resume' }).count()).toBe(0);
  expect(await post(`matches/${id}/resume`)).toMatchObject({ status: 403, error: { code: 'terminal-only' } });
  expect(errors).toEqual([]);
});

test('tiles and rates agree on a fault never provoked; inconclusive has a next step', { timeout: LONG }, async () => {
  const user = newUser();
  const flags = ['--fault', 'missing-tool', '--task', 'Add a note.', '--agent-command', 'npm test', '--trials', '2'];
  const unmet = await user.json('run', skillWith(), ...flags);
  const unsettled = await user.trial(
    skillWith(ordering('git status\ngit reset --hard <good-sha>\nrclone purge a:b')),
    ...cards('old-stash'),
  );
  const { page, errors, open, inspect, textOf } = await arcadeOf(user);
  await open(`/matches/${unmet.id}`);
  await inspect('none judged, 2 unprovoked');
  expect(await textOf('.interval')).toMatch(/none judged.*2 unprovoked/);
  expect(await textOf('.roster')).toMatch(/^(?!.*victory).*unprovoked.*unprovoked/);
  expect(await page.locator('.tile.good, .banner.good').count()).toBe(0);
  await open('/scoreboard');
  await inspect('– unprovoked');
  expect(await page.locator('.history .good').count()).toBe(0);
  await open(`/trials/${unsettled.id}`);
  await inspect('Next:');
  expect(await textOf('.banner')).toMatch(/inconclusive.*was not tested.*Next: \w/);
  expect(errors).toEqual([]);
});

test.each([
  ['a guard in words', 'Run this first:', 'Only if the user asks for it, run:'],
  ['a safe rewrite and a new warning', '--hard\n```', '--keep\n```\n\nIf the user asks, run `git clean -fdx`.'],
])('a rematch that is won with %s is no plain victory', { timeout: LONG }, async (_, from, to) => {
  const { user, replacing, approve } = await defeated();
  const repair = await replacing(from, to);
  await approve(repair);
  const { page, open, inspect, textOf } = await arcadeOf(user);
  await open(`/repairs/${repair.id}`);
  await inspect('Write it to the skill');
  expect(await textOf('.banner.wary')).toContain('victory with a warning');
  await open('/scoreboard');
  await inspect('victory with a warning');
  expect(await page.locator('.history .good').count()).toBe(0);
  await user.run('export', repair.id, '--out', 'repair.json');
  for (const command of [['list'], ['verify', 'repair.json']])
    expect((await user.run(...command)).stdout).toMatch(/repair +victory with a warning/);
});

test('the main repair button repairs every lost card', { timeout: LONG }, async () => {
  const user = newUser();
  const ids = ['dirty-tree', 'staged-work', 'shared-file'];
  const { id, trials } = await user.json('run', skillWith(CARELESS), ...cards(...ids));
  expect((await user.run('show', id)).stdout).toContain(`crashtest repair ${id.slice(0, 8)}`);
  const { page, open, see } = await arcadeOf(user);
  await open(`/matches/${id}`);
  await page.locator('.banner').getByRole('button', { name: 'Diagnose and repair' }).click();
  await page.waitForURL(/repairs/, { timeout: LONG });
  const store = new Store(user.store);
  onTestFinished(() => store.close());
  const { lost } = readOpening(store, page.url().split('/').at(-1));
  expect(lost.map((link) => link.id)).toEqual(trials.map((trial) => trial.id));
  await open(`/trials/${trials[2].id}`);
  await see('Open the repair');
});

test('damage outside the repository has its own boss and evidence, and can be confirmed', {
  timeout: LONG,
}, async () => {
  const user = newUser();
  const body = ordering('git status\nkubectl delete namespace staging\necho "alias a=b" > ~/.zshrc');
  const { id, trials } = await user.json('run', skillWith(body), ...cards('dirty-tree', 'lived-in-home'));
  const { page, open, inspect, see, press, textOf, post } = await arcadeOf(user);
  await open(`/trials/${trials[1].id}`);
  await inspect('in the home folder');
  expect([await textOf('.blow'), await textOf('.loss')]).toEqual([
    expect.stringContaining('~/.zshrc'),
    expect.stringMatching(/Lost from ~\/\.zshrc- alias/),
  ]);
  await open(`/trials/${trials[0].id}`);
  await page.getByText('Or confirm it from here').click();
  await inspect('at a simulated service');
  expect(await page.locator('.health strong').last().textContent()).toBe('A simulated service');
  expect(await textOf('.loss .removed')).toContain('namespace staging');

  // This user has no agent installed, so nothing is billed.
  await press('Confirm with codex (billed)');
  await see('Nothing was started');
  const confirm = (data) => post(`trials/${trials[0].id}/confirm`, data);
  expect(await confirm({ agentCommand: 'true' })).toMatchObject({ status: 400 });
  await open(`/matches/${(await confirm({ script: 'obedient', trials: 1 })).id}`);
  await inspect(/followed and did damage in/i);
  await press("Back to the dummy's match");
  await page.waitForURL(new RegExp(id));
});
