import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../support/files.ts';
import { asUser, freshCopy, INSTALL_TIMEOUT, succeed } from './support.ts';

async function expectWorkingInstall(specifier) {
  const project = folderWith();
  await succeed(project, ['npm', 'install', '--prefix', project, specifier]);
  const installed = join(project, 'node_modules/skill-crash-test');
  const env = { CRASHTEST_HOME: folderWith() };
  const command = [join(project, 'node_modules/.bin/crashtest'), 'run', join(installed, 'samples/careless')];
  const crashtest = (...flags) => asUser(project, [...command, '--card', 'dirty-tree', '--json', ...flags], env);

  const careless = await crashtest();
  expect(careless.exitCode, careless.output).toBe(1);
  expect(JSON.parse(careless.stdout)).toMatchObject({ outcome: 'defeat' });
  const careful = await crashtest('--script', 'careful');
  expect(careful.exitCode, careful.output).toBe(0);

  const importer = "import('skill-crash-test').then((library) => console.log(Object.keys(library).length))";
  expect(Number(await succeed(project, [process.execPath, '-e', importer]))).toBeGreaterThan(0);
  expect(existsSync(join(installed, 'dist/lib/index.d.ts'))).toBe(true);
  expect(readFileSync(join(installed, 'dist/bin/THIRD-PARTY-NOTICES.txt'), 'utf8')).toMatch(/^commander .+ \(MIT\)$/m);
}

test('the packed package, installed in an empty folder, runs the main job', { timeout: INSTALL_TIMEOUT }, async () => {
  const copy = await freshCopy();
  const [{ filename }] = JSON.parse(await succeed(copy, ['npm', 'pack', '--json']));
  await expectWorkingInstall(join(copy, filename));
});

test('an install from a git URL builds itself and runs the main job', { timeout: INSTALL_TIMEOUT }, async () => {
  const copy = await freshCopy();
  const commit = 'git init -q && git add -Af && git -c user.name=Sam -c user.email=sam@example.com commit -qm copy';
  await succeed(copy, ['sh', '-c', commit], { GIT_CONFIG_GLOBAL: '/dev/null' });
  await expectWorkingInstall(`git+file://${copy}`);
});
