import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { CrashtestError } from '../system/errors.ts';
import { putFile, realPath, statOf } from '../system/files.ts';
import type { Machine } from '../system/machine/machine.ts';
import { neededBy } from '../system/machine/tools.ts';
import { isInside } from '../system/paths.ts';
import { which } from '../system/process.ts';
import type { Mount } from '../system/sandbox/sandbox.ts';
import { quote } from '../system/shell.ts';
import type { Mirror } from './mirror.ts';
import { DEPENDENCY_FOLDERS, isDependency } from './rules/scope.ts';

/** What a copy of the repository may read outside itself. */
export interface Access {
  mounts: Mount[];
  expose: string[];
  /** Whether tests can read any of the user's files that no commit holds. */
  readsUncommitted: boolean;
}

/** Tools write these, so each copy makes its own. */
const CACHE = /^\.(vite|vitest|cache|tmp)/;
const MANIFEST = /(^|\/)(package\.json|pyproject\.toml|setup\.py|requirements\.txt)$/;

/** The outermost node_modules above a path, since a package needs the others there. */
export const findInstallRoot = (real: string): string => /^.*?\/node_modules(?=\/)/.exec(real)?.[0] ?? real;

/** Checks the paths of `--lend`. One that can't be shared would turn a test red for the wrong reason. */
export async function checkLendPaths(mirror: Mirror, paths: readonly string[]): Promise<void> {
  const { root, head } = mirror.repository;
  const files = paths.length > 0 ? await mirror.entries(head) : [];
  for (const path of paths) {
    const committed = files.some((file) => !file.submodule && `${file.path}/`.startsWith(`${path}/`));
    if (!committed && realPath(join(root, path))) continue;
    const problem = committed ? 'is committed, or holds a file that is' : 'does not exist';
    throw new CrashtestError('bad-options', `--lend "${path}" ${problem}.`, {
      next: 'Name each untracked file or folder, from the top of the repository and without globs.',
    });
  }
}

/** Lets a copy of the repository read the original's dependency folders and submodules, and the `extra` paths. */
export function shareDependencies(
  machine: Machine,
  root: string,
  files: { path: string; submodule: boolean }[],
  extra: string[],
): Access {
  const folders = new Set(['.', ...files.flatMap(({ path }) => (MANIFEST.test(path) ? dirname(path) : []))]);
  const usual = [...folders].flatMap((folder) => DEPENDENCY_FOLDERS.map((name) => join(folder, name)));
  const submodules = files.flatMap(({ path, submodule }) => (submodule ? path : []));
  const canMount = machine.host.sandbox.fixedRoot !== undefined;
  // The copy is also mounted at the original's path, so that an editable install finds the code under test.
  const mounts = canMount ? [{ source: machine.workspace, target: root, writable: true }] : [];
  const access: Access = { mounts, expose: [], readsUncommitted: false };
  for (const path of new Set([...usual, ...submodules, ...extra])) {
    const [source, target] = [realPath(join(root, path)), join(machine.workspace, path)];
    if (!source || (statOf(target) && !submodules.includes(path))) continue;
    access.readsUncommitted = true;
    const packages = basename(path) === 'node_modules';
    const targets = packages ? [source] : [join(root, path), machine.seen(target)];
    if (canMount) access.mounts.push(...targets.map((target) => ({ source, target, writable: false })));
    else access.expose.push(source);
    const python = realPath(join(source, 'bin/python3'));
    if (python) access.expose.push(...neededBy(python));
    if (packages || (!canMount && statOf(source)?.isDirectory())) linkEach(source, target, { root, machine, access });
    else if (!canMount) link(source, target);
  }
  return { ...access, expose: [...new Set([...access.expose, ...sharePackageManagers(machine)])] };
}

/** A machine's PATH leaves out npm's folders, which is where CI often installs these. Gives what they need to read. */
function sharePackageManagers(machine: Machine): string[] {
  return ['pnpm', 'yarn'].flatMap((name) => {
    const found = which(name);
    if (!found?.includes('/node_modules/.bin/')) return [];
    // A link won't do: pnpm's own launchers look beside the path that they were started by.
    putFile(machine.path('opt'), `bin/${name}`, `#!/bin/sh\nexec ${quote(found)} "$@"\n`, true);
    return findInstallRoot(found);
  });
}

function link(source: string, target: string): void {
  mkdirSync(dirname(target), { recursive: true });
  symlinkSync(source, target);
}

function linkEach(source: string, target: string, context: { root: string; machine: Machine; access: Access }): void {
  const { root, machine, access } = context;
  mkdirSync(target, { recursive: true });
  for (const name of readdirSync(source)) {
    const real = realPath(join(source, name));
    if (!real || CACHE.test(name) || name === '.git') continue;
    if (/^(@|\.bin$)/.test(name) && statOf(real)?.isDirectory()) {
      linkEach(real, join(target, name), context);
      continue;
    }
    // A workspace's own package must be the copy's, or red and green would test the same code.
    const copied = join(machine.workspace, relative(root, real));
    const own = isInside(root, real) && !isDependency(relative(root, real)) && statOf(copied);
    link(own ? machine.seen(copied) : real, join(target, name));
    if (!isInside(root, real)) access.expose.push(findInstallRoot(real));
  }
}
