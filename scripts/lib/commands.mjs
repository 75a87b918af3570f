import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** @typedef {import('node:child_process').SpawnSyncOptions} Options */

export const root = dirname(dirname(dirname(fileURLToPath(import.meta.url))));

/**
 * Runs a program in the project's folder and gives its exit code, or null if it didn't start or was killed.
 * @param {string} command
 * @param {string[]} args
 * @param {Options} [options]
 * @returns {number | null}
 */
export function exitCodeOf(command, args, options = {}) {
  const result = spawnSync(command, args, { cwd: root, stdio: 'inherit', ...options });
  if (result.error && options.stdio !== 'ignore') console.error(`Could not run ${command}: ${result.error.message}`);
  return result.status;
}

/**
 * Runs a step that must succeed. Its output goes to stderr, because stdout belongs to `npm pack --json`.
 * @param {string} command
 * @param {string[]} args
 * @param {Options} [options]
 * @returns {void}
 */
export function step(command, args, options = {}) {
  if (exitCodeOf(command, args, { stdio: ['ignore', 2, 2], ...options }) === 0) return;
  fail(`This step failed: ${[command, ...args].join(' ')}`);
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(message);
  process.exit(1);
}

/**
 * The Node script behind an installed package's command.
 * @param {string} name
 * @param {string} command
 * @returns {string}
 */
export function scriptOf(name, command) {
  const folder = join(root, 'node_modules', name);
  return join(folder, readJson(join(folder, 'package.json')).bin[command]);
}

/**
 * @param {string} file
 * @returns {any}
 */
export function readJson(file) {
  return JSON.parse(readFileSync(file, 'utf8'));
}
