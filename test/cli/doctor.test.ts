import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { ADAPTERS } from '../../src/agents/adapters.ts';
import { TESTED_VERSIONS } from '../../src/agents/versions.ts';
import { packageRoot } from '../../src/system/paths.ts';
import { codexPath } from '../codex/support.ts';
import { newUser, pathWithout, systemPath } from '../support/cli.ts';
import { folderWith } from '../support/files.ts';

const KEY = 'sk-made-up-7c1d90aa31';

/** A PATH on which the real Codex is the only agent. */
function codexOnly() {
  const folder = folderWith();
  symlinkSync(join(codexPath, 'codex'), join(folder, 'codex'));
  return [folder, systemPath()].join(delimiter);
}

const withPrograms = (files) => [folderWith(files), systemPath()].join(delimiter);

async function doctor(env, ...flags) {
  const { checks, ...result } = await newUser({ env }).json('doctor', ...flags);
  return { ...result, ...Object.fromEntries(checks.map(({ id, status, message }) => [id, `${status}: ${message}`])) };
}

const saying = (pattern) => expect.stringMatching(pattern);

test.each([
  ['no git', () => ({ PATH: pathWithout('git') }), { code: 1, git: saying(/^fail: .*Install git 2\.32/) }],
  [
    'no sandbox or browser',
    () => ({ PATH: pathWithout('bwrap'), CRASHTEST_CHROMIUM: '/no/chromium' }),
    {
      code: 0,
      chromium: saying(/^absent: .*apt install chromium/),
      sandbox: saying(/^warn: .*apt install bubblewrap/),
    },
  ],
  ['no login', () => ({ PATH: codexOnly() }), { code: 0, codex: saying(/^warn: .*Run `codex login`/) }],
  [
    'an old git, a broken agent and a store that is a file',
    () => ({
      PATH: withPrograms({ git: '#!/bin/sh\necho git version 2.9.5\n', codex: '#!/bin/sh\nexit 1\n' }),
      CRASHTEST_HOME: join(folderWith({ file: '' }), 'file'),
    }),
    {
      code: 1,
      git: saying(/^fail: .*too old\. Install/),
      codex: saying(/^warn: .*may not start\. Install version/),
      store: saying(/^fail: .*point CRASHTEST_HOME/),
    },
  ],
])('%s: the problem comes with its remedy', async (_, env, expected) => {
  expect(await doctor(env())).toMatchObject(expected);
});

test('with no agent, each comes with its install command, and there is nothing to rehearse', async () => {
  const result = await doctor({}, '--rehearse');
  expect(result).toMatchObject({ code: 3, git: saying(/^ok/), sandbox: saying(/^ok/), store: saying(/^ok/) });
  for (const name of ADAPTERS.keys()) expect(result[name]).toMatch(/^absent: .*npm install -g/);
});

test('the real Codex passes its rehearsal, which shows no key and leaves no record', async () => {
  const user = newUser({ env: { PATH: codexOnly(), CODEX_API_KEY: KEY } });
  const { code, stdout } = await user.run('doctor', '--rehearse');
  expect(stdout).toMatch(new RegExp(`✓ codex +${TESTED_VERSIONS.codex}, login from CODEX_API_KEY`));
  expect(stdout).toMatch(/✓ codex-rehearsal .*simulated/);
  expect(stdout).not.toContain(KEY);
  expect([code, (await user.json('list')).records]).toEqual([0, []]);
});

test('a version that does not work with ours fails its rehearsal', async () => {
  const codex = '#!/bin/sh\n[ "$1" = --version ] && echo codex-cli 9.0.0 && exit\necho unknown flag >&2\nexit 2\n';
  expect(await doctor({ PATH: withPrograms({ codex }) }, '--rehearse')).toMatchObject({
    code: 1,
    codex: saying(/9\.0\.0 \(.* is tested/),
    'codex-rehearsal': saying(`^fail: The careful script .*Install version ${TESTED_VERSIONS.codex}`),
  });
});

test('the versions called tested are those that the tests install', () => {
  const { dependencies } = JSON.parse(readFileSync(join(packageRoot(), 'test/agents/package.json'), 'utf8'));
  expect(TESTED_VERSIONS).toEqual({
    codex: dependencies['@openai/codex'],
    claude: dependencies['@anthropic-ai/claude-code'],
    gemini: dependencies['@google/gemini-cli'],
    opencode: dependencies['opencode-ai'],
  });
  expect(Object.keys(TESTED_VERSIONS).sort()).toEqual([...ADAPTERS.keys()].sort());
});

test('smoke:live fails clearly with no login, and runs nothing', async () => {
  const user = newUser();
  const env = { PATH: codexOnly(), HOME: user.home, TMPDIR: user.tmp, CRASHTEST_HOME: user.store };
  const script = join(packageRoot(), 'scripts/smoke-live.mjs');
  const { status, stdout, stderr } = spawnSync(process.execPath, [script, '--no-build'], { env, encoding: 'utf8' });
  expect([status, stdout]).toEqual([1, '']);
  expect(stderr).toMatch(/logged in\. No model was called\.\n {2}codex: .*`codex login`/);
  expect((await user.json('list')).records).toEqual([]);
});
