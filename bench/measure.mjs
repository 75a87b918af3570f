import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** @typedef {{ what: string, value: number, unit: string, limit?: number }} Figure */

export const root = fileURLToPath(new URL('..', import.meta.url));

export const crashtest = [process.execPath, join(root, 'dist/bin/crashtest.js')];

/**
 * Times one whole process, with an empty home and store. `megabytes` is the peak of its largest process.
 * @param {string[]} command
 * @param {string} folder
 * @param {number[]} exitCodes What the command may exit with, so that a quick failure can't pass for a fast run.
 * @returns {{ seconds: number, cpuSeconds: number, megabytes: number, stdout: string }}
 */
export function measure(command, folder, exitCodes = [0]) {
  const home = mkdtempSync(join(folder, 'home-'));
  const usage = join(home, 'usage');
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    CRASHTEST_HOME: join(home, 'store'),
    npm_config_update_notifier: 'false',
  };
  const start = performance.now();
  const result = spawnSync('time', ['-q', '-f', '%M %U %S', '-o', usage, ...command], {
    cwd: folder,
    env,
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  const seconds = (performance.now() - start) / 1000;
  if (result.error)
    throw new Error('Could not start GNU time. Install it (apt install time).', { cause: result.error });
  if (!exitCodes.includes(result.status ?? -1))
    throw new Error(`${command.join(' ')} exited with ${result.status}:\n${result.stdout}${result.stderr}`);
  const [kibibytes, user, system] = readFileSync(usage, 'utf8').split(' ').map(Number);
  return { seconds, cpuSeconds: user + system, megabytes: (kibibytes * 1024) / 1e6, stdout: result.stdout };
}

/** @param {number[]} values @returns {number} */
export function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}
