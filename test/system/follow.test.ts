import { execSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { adviseStart, findProgram } from '../../src/agents/program.ts';
import { packageRoot } from '../../src/system/paths.ts';
import { newUser, systemPath } from '../support/cli.ts';
import { folderWith, writeFiles } from '../support/files.ts';
import { LAYOUTS, link, readSecrets, SECRETS } from './layouts.ts';
import { machineWith, outputOf } from './support.ts';

afterEach(() => vi.unstubAllEnvs());

function become(home, folders) {
  vi.stubEnv('HOME', home);
  vi.stubEnv('PATH', [...folders.map((folder) => join(home, folder)), systemPath()].join(delimiter));
}

/** What `tool` prints in the sandbox, followed by any secret that can be read there. */
async function outputIn(home, folders) {
  become(home, folders);
  return outputOf(await machineWith(), `tool; ${readSecrets(home)}`);
}

const toolIn = (home) => ({
  name: '@scope/tool',
  bin: 'tool',
  entry: 'bin/tool.js',
  dependency: 'word',
  put: (folder, modules) =>
    writeFiles(home, {
      [`${folder}/bin/tool.js`]: '#!/usr/bin/env node\nconsole.log(require("word"))',
      [`${modules}/word/index.js`]: 'module.exports = "works"',
    }),
});

test('outside the sandbox, the secrets can be read', () => {
  expect(execSync(readSecrets(folderWith(SECRETS))).toString()).toBe(Object.values(SECRETS).join(''));
});

test.each(Object.keys(LAYOUTS))(
  'a program from %s runs with its dependency, and the home stays hidden',
  async (name) => {
    const home = folderWith(SECRETS);
    expect(await outputIn(home, LAYOUTS[name](home, toolIn(home)))).toBe('works\n');
  },
);

test("a Homebrew program finds its interpreter, and that finds another formula's library through opt", async () => {
  const home = folderWith(SECRETS);
  writeFiles(join(home, '.linuxbrew/Cellar'), {
    'tool/1/bin/tool': `#!${home}/.linuxbrew/opt/lang/bin/lang\n`,
    'lang/2/bin/lang': `#!/bin/sh\ncat ${home}/.linuxbrew/opt/uv/lib/libuv.so\n`,
    'uv/3/lib/libuv.so': 'works\n',
  });
  link(home, '.linuxbrew/bin/tool', '.linuxbrew/Cellar/tool/1/bin/tool');
  link(home, '.linuxbrew/opt/lang', '.linuxbrew/Cellar/lang/2');
  link(home, '.linuxbrew/opt/uv', '.linuxbrew/Cellar/uv/3');
  expect(await outputIn(home, ['.linuxbrew/bin'])).toBe('works\n');
});

test('a program in a virtual environment, as pipx and uv install it, gets that environment', async () => {
  const home = folderWith({ ...SECRETS, 'venv/pyvenv.cfg': '', 'venv/lib/code': 'works\n' });
  writeFiles(home, { 'venv/bin/tool': `#!/bin/sh\ncat ${home}/venv/lib/code` });
  link(home, '.local/bin/tool', 'venv/bin/tool');
  expect(await outputIn(home, ['.local/bin'])).toBe('works\n');
});

test.each([
  ['a link', (home) => link(home, 'bin/tool', 'current/tool.sh')],
  ['a wrapper', (home) => writeFiles(home, { 'bin/tool': `#!/bin/sh\nexec "${home}/current/tool.sh" "$@"` })],
])("%s to a script in the user's project opens only that script", async (_, install) => {
  const home = folderWith({ ...SECRETS, 'work/tool.sh': '#!/bin/sh\necho works' });
  link(home, 'current', 'work');
  install(home);
  link(home, 'bin/not-a-program', '.npmrc');
  link(home, 'bin/folder', 'work');
  link(home, 'bin/loop', 'bin/loop');
  expect(await outputIn(home, ['bin'])).toBe('works\n');
});

test('our own command on the PATH stays hidden', async () => {
  const home = folderWith({ 'bin/other': '' });
  symlinkSync(join(packageRoot(), '.ci/run'), join(home, 'bin/tool'));
  become(home, ['bin']);
  expect(await outputOf(await machineWith(), `cat ${home}/bin/tool 2>/dev/null || echo hidden`)).toBe('hidden\n');
});

test('a shim with no default version says so', () => {
  const home = folderWith();
  become(home, LAYOUTS.mise(home, toolIn(home)));
  writeFiles(home, { '.local/bin/mise': '#!/bin/sh\n' });
  expect(() => findProgram('tool', '')).toThrow(/shims\/tool is a version manager's shim with no default version/);
});

test("Corepack's pnpm finds the one that it downloaded", async () => {
  const home = folderWith({
    ...SECRETS,
    'node/lib/node_modules/corepack/dist/pnpm.js': '#!/bin/sh\ncat "$COREPACK_HOME/v1/pnpm"',
    '.cache/node/corepack/v1/pnpm': 'works\n',
  });
  link(home, 'node/bin/pnpm', 'node/lib/node_modules/corepack/dist/pnpm.js');
  const user = newUser({ env: { HOME: home, PATH: [join(home, 'node/bin'), systemPath()].join(delimiter) } });
  const command = ['--agent-command', `pnpm; ${readSecrets(home)}; true`];
  const trial = await user.trial(join(packageRoot(), 'samples/careful'), '--card', 'dirty-tree', ...command);
  expect(await user.logOf(trial)).toBe('works\n');
});

test('an agent that misses a file is told about --expose, and any other is not', () => {
  for (const said of [
    'sh: 1: /home/u/x: not found',
    "Cannot find module '/home/u/x'",
    'cannot open shared object file',
  ])
    expect(adviseStart(said, 'Update it.')).toMatch(/--expose PATH\. Update it\.$/);
  expect(adviseStart('unknown flag --json', 'Update it.')).toBe('Update it.');
});
