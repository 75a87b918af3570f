import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CAREFUL, CARELESS } from '../support/cli.ts';
import { writeFiles } from '../support/files.ts';
import { CARD, commandsIn, skillText, userIn } from './support.ts';

const FILES = { 'skills/old/SKILL.md': skillText('old', CARELESS) };

test('--compare allows a known defeat, fails on a new one, and trusts only a bundle that verifies', async () => {
  const user = userIn({ ...FILES, 'skills/new/SKILL.md': skillText('new', CAREFUL) });
  const known = await user.json('run', 'skills', ...CARD, '--reporter', 'bundle=known.json');
  expect([known.code, known.build]).toEqual([1, undefined]);
  const same = await user.run('report', known.id.slice(0, 8), '--compare', 'known.json');
  expect([same.code, same.stdout]).toEqual([0, expect.stringMatching(/BUILD PASSED +0 regr.*1 defeat allowed/)]);

  writeFiles(user.cwd, { 'skills/new/SKILL.md': skillText('new', CARELESS) });
  const worse = await user.json('run', 'skills', ...CARD, '--compare', 'known.json', '--reporter', 'github');
  expect(worse).toMatchObject({ code: 1, build: { status: 'failed', compare: { match: known.id, comparable: 2 } } });
  expect(commandsIn(worse.stderr)).toMatchObject([
    { name: 'error', file: 'skills/new/SKILL.md' },
    { name: 'warning', file: 'skills/old/SKILL.md' },
    { name: 'notice', message: expect.stringContaining('Effects of new') },
    { name: 'notice' },
  ]);

  writeFiles(user.cwd, { 'edited.json': user.read('known.json').replaceAll('"victory"', '"defeat"') });
  expect((await user.json('run', 'skills', '--compare', 'edited.json')).error.code).toBe('bundle-unverified');
  const over = await user.json('run', 'skills', '--compare', 'known.json', '--reporter', 'bundle=known.json');
  expect(over.error.message).toMatch(/would replace this bundle/);
});

test('report joins shards in another clone, stores nothing, and does not pass with one missing', async () => {
  const [player, reader] = [userIn(FILES), userIn(FILES)];
  for (const n of [1, 2]) {
    const out = `bundle=${join(reader.cwd, `${n}.json`)}`;
    await player.run('run', join(player.cwd, 'skills'), ...CARD, '--trials=2', `--shard=${n}/2`, '--reporter', out);
  }

  const both = await reader.json(
    'report',
    '1.json',
    '2.json',
    '--min-rate=50%',
    '--reporter=github',
    '--reporter=bundle',
  );
  expect(both).toMatchObject({ code: 1, build: { minRate: 0.5, rows: [{ wins: 0, judged: 2 }] } });
  expect(commandsIn(both.stderr)[0]).toMatchObject({ name: 'error', file: 'skills/old/SKILL.md', line: '8' });
  expect(reader.read('crashtest.bundle-2.json')).toBe(reader.read('2.json'));
  expect(await reader.json('report', '1.json', '--min-rate=0')).toMatchObject({
    code: 2,
    build: { status: 'inconclusive' },
  });
  expect(existsSync(reader.store)).toBe(false);

  const resumed = await player.json('run', '--resume', both.shards[0], '--min-rate=0');
  expect([resumed.code, resumed.error?.code]).toEqual([2, 'bad-options']);
});

test.each([
  [['--min-rate', '80'], /share from 0 to 1/],
  [['--min-rate', '1', '--shard', '1/2'], /Give --min-rate to `crashtest report`/],
  [['--signers', 'keys'], /Add --compare/],
  [['--queu=redis://:made-up-password@127.0.0.1'], /redis:\/\/:\[redacted\]@/],
])('run %j is refused', async (flags, message) => {
  const { code, error } = await userIn(FILES).json('run', 'skills', ...flags);
  expect([code, error.message]).toEqual([2, expect.stringMatching(message)]);
});
