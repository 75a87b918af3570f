import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { exitCodeOf, fail, root } from './commands.mjs';

/**
 * The path of a program from conda-forge, which is installed once under node_modules/.cache.
 * @param {string} name The program, such as `node`.
 * @param {string} spec Its package, such as `nodejs=24`.
 * @param {{ fromPath?: boolean }} [options] `fromPath` takes any version that is on PATH.
 * @returns {string}
 */
export function condaProgram(name, spec, { fromPath = false } = {}) {
  const own = fromPath ? onPath(name) : undefined;
  if (own) return own;
  const prefix = join(root, 'node_modules/.cache/conda', spec.replace(/[^\w.]+/g, '-'));
  const program = join(prefix, 'bin', name);
  // An install can't be moved into place, because it holds its own path. So a mark says that it is whole.
  const mark = join(prefix, '.installed');
  if (existsSync(mark) && existsSync(program)) return program;
  const micromamba = onPath('micromamba');
  if (!micromamba) {
    const or = fromPath ? `, or put ${name} on PATH` : '';
    fail(`This needs ${name} (${spec} on conda-forge). Install micromamba, which fetches it${or}.`);
  }
  rmSync(prefix, { recursive: true, force: true });
  const args = ['create', '--yes', '--quiet', '--prefix', prefix, '--override-channels', '-c', 'conda-forge', spec];
  if (exitCodeOf(micromamba, args, { stdio: ['ignore', 2, 2] }) !== 0) fail(`micromamba could not install ${spec}.`);
  if (!existsSync(program)) fail(`conda-forge's ${spec} has no program named ${name}.`);
  writeFileSync(mark, '');
  return program;
}

/**
 * @param {string} name
 * @returns {string | undefined}
 */
function onPath(name) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, name)).find(existsSync);
}
