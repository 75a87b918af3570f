import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { root } from './measure.mjs';

/** Release 0.1.0. */
const COMMIT = '014ca4b';

/**
 * The command of release 0.1.0, from the built copy that BENCH_RELEASE names, or else built on first use.
 * @returns {string[]}
 */
export function prepareRelease() {
  const given = process.env.BENCH_RELEASE;
  const folder = given ? resolve(given) : join(root, 'bench/.release');
  const entry = join(folder, 'dist/bin/crashtest.js');
  if (!existsSync(entry)) {
    if (given) throw new Error(`BENCH_RELEASE must name a built copy of 0.1.0, but there is no ${entry}.`);
    buildRelease(folder);
  }
  return [process.execPath, entry];
}

/** @param {string} folder @returns {void} */
function buildRelease(folder) {
  console.error(`Building 0.1.0 in ${folder}`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const input = execFileSync('git', ['archive', COMMIT], { cwd: root, maxBuffer: 2 ** 30 });
  execFileSync('tar', ['-x'], { cwd: folder, input });
  execFileSync('npm', ['ci', '--ignore-scripts', '--no-audit', '--no-fund'], { cwd: folder });
  execFileSync(process.execPath, ['scripts/build.mjs', '--bin'], { cwd: folder });
}
