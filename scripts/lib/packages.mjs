import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fail, readJson, root, step } from './commands.mjs';

/**
 * Installs the locked packages of the project in `folder`, unless they are there already.
 * @param {string} [folder]
 * @returns {void}
 */
export function ensurePackages(folder = root) {
  // npm only warns about an old Node, and the tools then fail without saying why.
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) fail(`Crashtest needs Node 20.19 or newer, not ${process.version}.`);
  if (isInstalled(folder)) return;
  console.error(`Installing packages in ${folder}`);
  // The flags outrank NODE_ENV=production and whatever an outer npm command passes down. With scripts on, npm
  // would start the build, which may be what called this.
  const flags = ['--include=dev', '--include=optional', '--ignore-scripts', '--no-audit', '--no-fund'];
  step('npm', ['ci', ...flags, '--global=false', '--dry-run=false', `--prefix=${folder}`], { cwd: folder });
}

/**
 * Compares versions, not times, so that a plain `npm install` counts and a checkout of the same lockfile is free.
 * @param {string} folder
 * @returns {boolean}
 */
function isInstalled(folder) {
  // npm writes this file last, so an install that was cut off has none.
  if (!existsSync(join(folder, 'node_modules/.package-lock.json'))) return false;
  /** @type {Record<string, { version?: string, optional?: boolean }>} */
  const locked = readJson(join(folder, 'package-lock.json')).packages;
  return Object.entries(locked).every(([path, { version, optional }]) => {
    if (path === '') return true;
    const manifest = join(folder, path, 'package.json');
    return existsSync(manifest) ? readJson(manifest).version === version : optional;
  });
}
