import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CrashtestError, messageOf } from '../system/errors.ts';
import { statOf } from '../system/files.ts';
import { type Content, replaceFiles } from '../system/replace-files.ts';
import { foldersAbove } from './detect.ts';
import { Refusal } from './refusal.ts';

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

export const isSame = (a: Content, b: Content): boolean => (a && b ? Buffer.compare(a.bytes, b.bytes) === 0 : a === b);

/** Changes all of the files or none. One that exists keeps its mode. */
export function swapFiles(root: string, swaps: readonly Swap[]): void {
  for (const { path, from } of swaps) {
    if (isSame(readContent(root, path), from)) continue;
    throw new Refusal('base-drifted', 'This file changed just now, so nothing was written.', 'Try again.', path);
  }
  const replacements = swaps.map(({ path, to }) => ({
    path,
    to: to && { ...to, mode: (statOf(join(root, path))?.mode ?? to.mode) & 0o7777 },
  }));
  try {
    replaceFiles(root, replacements);
  } catch (cause) {
    throw new CrashtestError('write-failed', `Could not write the patch, so nothing changed: ${messageOf(cause)}.`, {
      next: 'Check the permissions and the free space, and try again.',
      cause,
    });
  }
}
