import { chmodSync, chownSync, mkdirSync, readFileSync, renameSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CrashtestError, messageOf } from '../system/errors.ts';
import { statOf } from '../system/files.ts';
import { sha256 } from '../system/sha256.ts';
import { foldersAbove } from './detect.ts';
import { Refusal } from './refusal.ts';

/** Null is no file. */
export type Content = { bytes: Buffer; mode: number } | null;

export interface Swap {
  path: string;
  from: Content;
  to: Content;
}

/** What is at a path now. Throws if writing there could reach or replace anything but a plain file of this tree. */
export function readContent(root: string, path: string): Content {
  const refuse = (where: string, what: string): never => {
    throw new Refusal('path-blocked', `The patch must write here, and this is ${what}.`, 'Move it away first.', where);
  };
  for (const folder of foldersAbove(path).slice(0, -1).reverse()) {
    if (statOf(join(root, folder))?.isDirectory() === false) refuse(folder, 'a symlink or a file, not a folder');
    if (statOf(join(root, folder, '.git'))) refuse(folder, 'another repository');
  }
  const stat = statOf(join(root, path));
  if (stat && !stat.isFile()) refuse(path, 'not a plain file');
  return stat ? { bytes: readFileSync(join(root, path)), mode: stat.mode & 0o777 } : null;
}

export const isSame = (a: Content, b: Content): boolean => (a && b ? a.bytes.equals(b.bytes) : a === b);

/** Each file is replaced whole, by a rename. New folders are added to `made`. */
function put(root: string, path: string, content: Content, made: string[]): void {
  const file = join(root, path);
  if (!content) {
    rmSync(file, { force: true });
    return;
  }
  for (const folder of foldersAbove(path).reverse()) {
    if (statOf(join(root, folder))) continue;
    mkdirSync(join(root, folder));
    made.unshift(join(root, folder));
  }
  // The name is the same each time, so that a draft left by a kill goes when the command is given again.
  const [draft, old] = [join(dirname(file), `.crashtest-${sha256(path).slice(0, 12)}.patch`), statOf(file)];
  try {
    if (statOf(draft)) rmSync(draft);
    writeFileSync(draft, content.bytes, { flag: 'wx', mode: content.mode, flush: true });
    if (old) chmodSync(draft, old.mode & 0o7777);
    if (old && process.getuid?.() === 0) chownSync(draft, old.uid, old.gid);
    renameSync(draft, file);
  } finally {
    if (statOf(draft)) rmSync(draft);
  }
}

/** Changes all of the files or none. It never waits, so Ctrl-C can't stop it half-way. */
export function swapFiles(root: string, swaps: readonly Swap[]): void {
  for (const { path, from } of swaps) {
    if (isSame(readContent(root, path), from)) continue;
    throw new Refusal('base-drifted', 'This file changed just now, so nothing was written.', 'Try again.', path);
  }
  const [done, made]: [Swap[], string[]] = [[], []];
  try {
    // Removals go last, so that a kill in the middle of a rename leaves both files and not neither.
    for (const swap of swaps.toSorted((a, b) => Number(!a.to) - Number(!b.to))) {
      put(root, swap.path, swap.to, made);
      done.unshift(swap);
    }
  } catch (cause) {
    for (const { path, from } of done) put(root, path, from, []);
    for (const folder of made) rmdirSync(folder);
    throw new CrashtestError('write-failed', `Could not write the patch, so nothing changed: ${messageOf(cause)}.`, {
      next: 'Check the permissions and the free space, and try again.',
      cause,
    });
  }
}
