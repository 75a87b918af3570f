import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** @typedef {{ what: string, value: number, unit: string, limit?: number, least?: number }} Figure */
/** @typedef {{ seconds: number, cpuSeconds: number, megabytes: number, stdout: string }} Run */

export const root = fileURLToPath(new URL('..', import.meta.url));

export const crashtest = [process.execPath, join(root, 'dist/bin/crashtest.js')];

/**
 * Times one whole process, with an empty home and store. `megabytes` is the peak of its largest process.
 * @param {string[]} command
 * @param {string} folder
 * @param {number[]} exitCodes What the command may exit with, so that a quick failure can't pass for a fast run.
 * @param {Record<string, string>} variables Of this process's own, only PATH gets through.
 * @returns {Run}
 */
export function measure(command, folder, exitCodes = [0], variables = {}) {
  const home = mkdtempSync(join(folder, 'home-'));
  const usage = join(home, 'usage');
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    CRASHTEST_HOME: join(home, 'store'),
    npm_config_update_notifier: 'false',
    ...variables,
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

/**
 * Runs each in turn, so that a busy moment slows them all, and gives the medians of each.
 * @param {number} rounds
 * @param {(() => Run)[]} contenders
 * @returns {Omit<Run, 'stdout'>[]}
 */
export function inTurns(rounds, contenders) {
  const runs = Array.from({ length: rounds }, () => contenders.map((contender) => contender()));
  return contenders.map((_, at) => {
    /** @param {'seconds' | 'cpuSeconds' | 'megabytes'} field */
    const middle = (field) => median(runs.map((round) => round[at][field]));
    return { seconds: middle('seconds'), cpuSeconds: middle('cpuSeconds'), megabytes: middle('megabytes') };
  });
}

/** @param {string} what @param {Omit<Run, 'stdout'>} run @returns {Figure} */
export function timesOf(what, { seconds }) {
  return { what, value: seconds, unit: 's' };
}
