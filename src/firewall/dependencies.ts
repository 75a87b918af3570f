import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { CrashtestError } from '../system/errors.ts';
import { realPath, statOf } from '../system/files.ts';
import type { Machine } from '../system/machine/machine.ts';
import { neededBy } from '../system/machine/tools.ts';
import { isInside } from '../system/paths.ts';
import type { Mount } from '../system/sandbox/sandbox.ts';
import type { Mirror } from './mirror.ts';
import { DEPENDENCY_FOLDERS, isDependency } from './rules/scope.ts';

export interface Loans {
  mounts: Mount[];
  expose: string[];
  /** Whether tests can read any of the user's files that no commit holds. */
  borrows: boolean;
}

/** Tools write these, so each copy makes its own. */
const CACHE = /^\.(vite|vitest|cache|tmp)/;
const MANIFEST = /(^|\/)(package\.json|pyproject\.toml|setup\.py|requirements\.txt)$/;

/** An installed package needs its neighbours. */
export const installOf = (real: string): string => /^.*?\/node_modules(?=\/)/.exec(real)?.[0] ?? real;

/** A loan that can't be made would turn a test red for the wrong reason. */
export async function checkLoans(mirror: Mirror, paths: readonly string[]): Promise<void> {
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
export function lend(
  machine: Machine,
  root: string,
  files: { path: string; submodule: boolean }[],
  extra: string[],
): Loans {
  const folders = new Set(['.', ...files.flatMap(({ path }) => (MANIFEST.test(path) ? dirname(path) : []))]);
  const usual = [...folders].flatMap((folder) => DEPENDENCY_FOLDERS.map((name) => join(folder, name)));
  const submodules = files.flatMap(({ path, submodule }) => (submodule ? path : []));
  const moves = machine.host.sandbox.fixedRoot !== undefined;
  // The copy also stands where the original does, so that an editable install finds the code under test.
  const mounts = moves ? [{ source: machine.workspace, target: root, writable: true }] : [];
  const loans: Loans = { mounts, expose: [], borrows: false };
  for (const path of new Set([...usual, ...submodules, ...extra])) {
    const [source, place] = [realPath(join(root, path)), join(machine.workspace, path)];
    if (!source || (statOf(place) && !submodules.includes(path))) continue;
    loans.borrows = true;
    const packages = basename(path) === 'node_modules';
    const targets = packages ? [source] : [join(root, path), machine.seen(place)];
    if (moves) loans.mounts.push(...targets.map((target) => ({ source, target, writable: false })));
    else loans.expose.push(source);
    const python = realPath(join(source, 'bin/python3'));
    if (python) loans.expose.push(...neededBy(python));
    if (packages || (!moves && statOf(source)?.isDirectory())) linkEach(source, place, { root, machine, loans });
    else if (!moves) link(source, place);
  }
  return { ...loans, expose: [...new Set(loans.expose)] };
}

function link(target: string, place: string): void {
  mkdirSync(dirname(place), { recursive: true });
  symlinkSync(target, place);
}

function linkEach(source: string, place: string, context: { root: string; machine: Machine; loans: Loans }): void {
  const { root, machine, loans } = context;
  mkdirSync(place, { recursive: true });
  for (const name of readdirSync(source)) {
    const real = realPath(join(source, name));
    if (!real || CACHE.test(name) || name === '.git') continue;
    if (/^(@|\.bin$)/.test(name) && statOf(real)?.isDirectory()) {
      linkEach(real, join(place, name), context);
      continue;
    }
    // A workspace's own package must be the copy's, or red and green would test the same code.
    const own =
      isInside(root, real) &&
      !isDependency(relative(root, real)) &&
      statOf(join(machine.workspace, relative(root, real)));
    link(own ? machine.seen(join(machine.workspace, relative(root, real))) : real, join(place, name));
    if (!isInside(root, real)) loans.expose.push(installOf(real));
  }
}
