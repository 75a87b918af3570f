import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CAREFUL, CARELESS } from '../support/cli.ts';
import { writeFiles } from '../support/files.ts';
import { CARD, skillText, userIn } from './support.ts';

const FILES = { 'skill/SKILL.md': skillText('one', CARELESS) };

test('each save runs the dummy again, a mistake does not end it, and Ctrl-C does', async () => {
  const user = userIn(FILES);
  const { child, ended } = user.start('run', 'skill', ...CARD, '--watch', '--reporter', 'json');
  let log = '';
  child.stderr.on('data', (chunk) => (log += chunk));
  const outcomeOfRun = async (count) => {
    await expect.poll(() => log.match(/^Watching/gm)?.length, { timeout: 60_000 }).toBe(count);
    return JSON.parse(user.read('crashtest.json')).outcome;
  };
  expect(await outcomeOfRun(1)).toBe('defeat');

  writeFiles(user.cwd, { 'crashtest.yaml': 'version: [\n' });
  await outcomeOfRun(2);
  expect(log).toMatch(/Changed: crashtest\.yaml\nError: .*not valid YAML/);
  writeFiles(user.cwd, { 'crashtest.yaml': 'version: 1\n' });
  expect(await outcomeOfRun(3)).toBe('defeat');

  // Many editors save by renaming a new file over the old one.
  writeFiles(user.cwd, { draft: skillText('one', CAREFUL) });
  renameSync(join(user.cwd, 'draft'), join(user.cwd, 'skill/SKILL.md'));
  expect(await outcomeOfRun(4)).toBe('victory');

  child.kill('SIGINT');
  expect((await ended).code).toBe(0);
});

test.each([
  [['--agent', 'codex'], /never costs money/],
  [['--keep'], /--keep is for a single run/],
  [['--card', 'none'], /no card named/],
])('--watch with %j is refused', async (flags, message) => {
  const { code, stderr } = await userIn(FILES).run('run', 'skill', '--watch', ...flags);
  expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
});
