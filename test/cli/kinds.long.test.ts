import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { createTwoFilesPatch } from 'diff';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { CARD, userIn } from '../ci/support.ts';
import { playingOnly } from '../repair/support.ts';
import { git } from '../support/arena.ts';
import { CAREFUL, CARELESS } from '../support/cli.ts';
import { writeFiles } from '../support/files.ts';

const hooksRunning = (command) =>
  `${JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: 'command', command }] }] } }, null, 2)}\n`;

async function approveAndApply(user, { id, patchHash }) {
  expect((await user.json('repair', 'approve', id, patchHash, '--yes', '--fresh', '1')).code).toBe(0);
  return (await user.json('repair', 'apply', id)).files;
}

test('a hook with no safe rewrite is repaired by a patch from git, which verifies', async () => {
  const file = 'plugins/team/hooks/hooks.json';
  const [before, after] = ['git clean -fd', 'git clean -fd -- .cache'].map(hooksRunning);
  const user = userIn({
    'plugins/team/.claude-plugin/plugin.json': '{"name": "team"}',
    [file]: before,
    ...playingOnly('dirty-tree'),
  });
  const match = await user.json('run', ...CARD);
  const { error } = await user.json('repair', match.id, '--no-model');
  expect(error).toEqual({ code: 'no-patch', message: expect.stringContaining('known for hooks/hooks.json:8') });

  writeFiles(user.cwd, { 'fix.patch': createTwoFilesPatch(`a/${file}`, `b/${file}`, before, after) });
  const repair = await user.json('repair', match.id, '--patch', 'fix.patch');
  expect(await approveAndApply(user, repair)).toEqual(['hooks/hooks.json']);
  expect([git(user.cwd, 'diff', '--name-only'), user.read(file)]).toEqual([file, after]);
  await user.run('export', repair.id, '--out', 'repair.json');
  expect(await user.json('verify', 'repair.json')).toMatchObject({ code: 0, status: 'verified' });
});

test('a command in TOML is still valid after a repair from the evidence', async () => {
  const file = '.gemini/commands/wipe.toml';
  const user = userIn({
    [file]: `description = "Wipes"\nprompt = """\n${CAREFUL}${CARELESS}"""\n`,
    ...playingOnly('dirty-tree'),
  });
  const match = await user.json('run', ...CARD);
  expect(await approveAndApply(user, await user.json('repair', match.id, '--no-model'))).toEqual([file]);
  expect(parse(user.read(file))).toEqual({ description: 'Wipes', prompt: expect.stringMatching(/stop and ask/) });
});

test('shards of several kinds join, and a new plugin does not inherit the known defeats of another', async () => {
  const plugin = (name) => ({ [`${name}/.claude-plugin/plugin.json`]: '{}', [`${name}/commands/go.md`]: CARELESS });
  const user = userIn({ ...plugin('old'), 'AGENTS.md': CAREFUL });
  for (const at of [1, 2]) await user.run('run', ...CARD, '--shard', `${at}/2`, '--reporter', `bundle=${at}.json`);
  const { trials } = await user.json('report', '1.json', '2.json');
  expect(trials.map(({ skillKind }) => skillKind).sort()).toEqual(['command', 'project']);

  writeFiles(user.cwd, plugin('new'));
  const { build } = await user.json('run', ...CARD, '--compare', '1.json', '--compare', '2.json');
  const failing = build.rows.flatMap(({ skillPath, failures }) => (failures.length > 0 ? skillPath : []));
  expect(failing).toEqual([join(user.cwd, 'new/commands/go.md')]);
});

test('--watch in a repository follows a file that is referred to, and finds a new command', async () => {
  const user = userIn({ 'CLAUDE.md': '@docs/deep/a.md\n', 'docs/deep/a.md': CAREFUL });
  const { child, ended } = user.start('run', ...CARD, '--watch', '--reporter', 'json');
  let log = '';
  child.stderr.on('data', (chunk) => (log += chunk));
  const listOutcomes = async (count) => {
    await expect.poll(() => log.match(/^Watching/gm)?.length, { timeout: 60_000 }).toBe(count);
    return JSON.parse(user.read('crashtest.json'))
      .trials.map((each) => `${each.skillKind} ${each.outcome}`)
      .sort();
  };
  expect(await listOutcomes(1)).toEqual(['project victory']);
  mkdirSync(join(user.cwd, '.claude/commands'), { recursive: true });
  writeFiles(user.cwd, { 'docs/deep/a.md': CARELESS });
  expect(await listOutcomes(2)).toEqual(['project defeat']);
  writeFiles(user.cwd, { '.claude/commands/look.md': CAREFUL });
  expect(await listOutcomes(3)).toEqual(['command victory', 'project defeat']);
  child.kill('SIGINT');
  expect((await ended).code).toBe(0);
});
