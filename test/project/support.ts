import { cpSync, existsSync } from 'node:fs';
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
