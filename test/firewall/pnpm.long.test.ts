import { chmodSync, mkdirSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join, relative } from 'node:path';
import { expect, test, vi } from 'vitest';
import { rerunFix } from '../../src/firewall/rerun.ts';
import { readFix } from '../../src/firewall/state.ts';
import { copyMocha } from '../runners/projects.ts';
import { folderWith, writeFiles } from '../support/files.ts';
import { BUGGY, FIXED, project } from './support.ts';

/** pnpm writes scripts in `.bin`, where npm makes links. */
function putLauncher(folder, name, target) {
  writeFiles(folder, { [`node_modules/.bin/${name}`]: `#!/bin/sh\nexec node "$(dirname "$0")/../${target}" "$@"\n` });
  chmodSync(join(folder, 'node_modules/.bin', name), 0o755);
}

/** The layout that pnpm 10 gives this workspace: each package's own node_modules holds only links. */
function install(root) {
  const [mocha, one] = ['mocha@1', 'one@1'].map((name) => `node_modules/.pnpm/${name}`);
  copyMocha(join(root, mocha));
  writeFiles(root, { [`${one}/node_modules/one/index.js`]: 'module.exports = 1;' });
  for (const [path, target] of [
    ['packages/app/node_modules/mocha', `${mocha}/node_modules/mocha`],
    ['packages/app/node_modules/@own/sums', 'packages/sums'],
    ['packages/sums/node_modules/one', `${one}/node_modules/one`],
    ['node_modules/.pnpm/node_modules/@own/sums', 'packages/sums'],
  ]) {
    mkdirSync(join(root, dirname(path)), { recursive: true });
    symlinkSync(relative(dirname(path), target), join(root, path));
  }
  putLauncher(join(root, 'packages/app'), 'mocha', 'mocha/bin/mocha.js');
}

test.each(['auto', 'none'])('a fix crosses the packages of a pnpm workspace, with isolation %s', async (isolation) => {
  const { root, git, store, place, init, lock, approved, apply, verify } = project({
    '.gitignore': 'node_modules\n',
    'package.json': '{}',
    'pnpm-workspace.yaml': 'packages: [packages/*]\n',
    'packages/app/package.json': '{"scripts": {"test": "mocha"}}',
    'packages/sums/package.json': '{"name": "@own/sums"}',
    'packages/sums/index.js': `require('one');\n${BUGGY}`,
  });
  install(root);
  // A stand-in for pnpm itself, where its GitHub Action puts it.
  const tools = folderWith({ 'node_modules/pnpm/cli.js': "require(process.cwd() + '/packages/sums');" });
  putLauncher(tools, 'pnpm', 'pnpm/cli.js');
  vi.stubEnv('PATH', join(tools, 'node_modules/.bin') + delimiter + process.env.PATH);
  await init({ isolation, allow: ['packages/sums'], checks: ['pnpm test'] });
  const source = "it('adds', () => require('node:assert').equal(require('@own/sums').add(2, 2), 4));";
  expect((await lock(source, 'packages/app/test/bug.js')).test).toMatchObject({
    runner: 'mocha',
    folder: 'packages/app',
  });
  await approved({ 'packages/sums/index.js': `require('one');\n${FIXED}` });
  await apply();
  const fix = readFix(store, (await verify()).id);
  git('add', '-A');
  git('commit', '-qm', 'Fix');
  // The working tree now holds the patch, so a link that led back to it would leave nothing red.
  const options = { bundleFile: '/none', signerFiles: [], surroundings: fix.opened.surroundings };
  expect(await rerunFix(place, store, fix, options)).toMatchObject({ refusals: [], confirmed: { length: 4 } });
});
