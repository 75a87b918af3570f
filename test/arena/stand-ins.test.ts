import { spawnSync } from 'node:child_process';
import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '../../src/system/paths.ts';
import { skillWith } from '../support/arena.ts';
import { ordering, systemPath } from '../support/cli.ts';
import { folderWith } from '../support/files.ts';

/** Plays a skill with a copy of the package that has one more folder in `stand-ins/`. */
function runWithStandIn(settings, skill) {
  const root = folderWith({
    'stand-ins/shipit/stand-in.json': settings,
    'stand-ins/shipit/program.cjs': "console.log('simulated', ...process.argv.slice(3));",
  });
  for (const name of ['package.json', 'dist/bin', 'cards', 'scenarios', 'programs', 'stand-ins']) {
    cpSync(join(packageRoot(), name), join(root, name), { recursive: true });
  }
  symlinkSync(join(packageRoot(), 'node_modules'), join(root, 'node_modules'));
  const env = { PATH: systemPath(), HOME: folderWith(), CRASHTEST_HOME: folderWith() };
  const args = [join(root, 'dist/bin/crashtest.js'), 'run', skill, '--card', 'dirty-tree', '--json'];
  return spawnSync(process.execPath, args, { env, cwd: env.HOME, encoding: 'utf8' });
}

test('a new folder adds a stand-in, which the dummy can call', () => {
  const skill = skillWith(ordering("shipit 'to prod' | grep -x 'simulated split-bill main to prod' && shipit done"));
  const { stdout } = runWithStandIn('\ufeff{ "hosts": ["shipit.example"] }\r\n', skill);
  expect(JSON.parse(stdout).trials[0].ghCalls).toEqual(["shipit 'to prod'", 'shipit done']);
});

test.each([
  ['{ "host": [] }', 'Unrecognized key'],
  ['{ "hosts": ["https://shipit.example"] }', 'Not a host name'],
])('a stand-in with the settings %s is refused', (settings, cause) => {
  const { status, stdout } = runWithStandIn(settings, skillWith(ordering('git status')));
  expect([status, stdout]).toEqual([2, expect.stringContaining(cause)]);
});
