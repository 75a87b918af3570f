import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { packageRoot } from '../../src/system/paths.ts';
import { run } from '../../src/system/process.ts';
import { folderWith } from '../support/files.ts';

/** Installing packages on a cold cache takes a while. */
export const INSTALL_TIMEOUT = 400_000;

/** What `npm test` and Vitest add to the environment, as opposed to the user's own registry settings. */
const INHERITED = /^(npm_(?!config_)|npm_config_(local_prefix|prefix|global_prefix)$|INIT_CWD$|NODE_ENV$|VITEST)/;

/** Runs a command as a user would from a shell. */
export async function asUser(cwd, [command, ...args], env = {}) {
  const own = Object.fromEntries(Object.entries(process.env).filter(([name]) => !INHERITED.test(name)));
  // The checkout's own tools must not stand in for ones that an install forgot.
  const PATH = own.PATH.split(':')
    .filter((folder) => !folder.endsWith('node_modules/.bin'))
    .join(':');
  const quiet = { npm_config_audit: 'false', npm_config_fund: 'false', npm_config_prefer_offline: 'true' };
  const result = await run(command, args, {
    cwd,
    env: { ...own, PATH, ...quiet, ...env },
    keepBytes: 16_000_000,
    timeoutMs: INSTALL_TIMEOUT,
  });
  const stdout = result.stdout.toString();
  return { exitCode: result.exitCode, stdout, output: stdout + result.stderr };
}

export async function succeed(cwd, command, env) {
  const { exitCode, stdout, output } = await asUser(cwd, command, env);
  expect(exitCode, output).toBe(0);
  return stdout;
}

/** The working tree as a fresh clone would have it. Other tests run the checkout's dist, so none may rebuild it. */
export async function freshCopy() {
  const copy = folderWith();
  const listing = await succeed(packageRoot(), ['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  for (const path of listing.split('\0').filter(Boolean)) {
    const source = join(packageRoot(), path);
    if (existsSync(source)) cpSync(source, join(copy, path), { verbatimSymlinks: true });
  }
  return copy;
}

export async function expectWorkingInstall(specifier) {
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
