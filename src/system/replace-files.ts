import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  mkdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { statOf } from './files.ts';
import { sha256 } from './sha256.ts';

/** Null is no file. */
export type Content = { bytes: Uint8Array; mode: number } | null;

export interface Replacement {
  path: string;
  to: Content;
}

/** The name is the same each time, so that a draft left by a kill goes when the command is given again. */
export const nameDraft = (path: string): string => join(dirname(path), `.crashtest-${sha256(path).slice(0, 12)}.patch`);

export function removeDrafts(root: string, paths: readonly string[]): void {
  for (const draft of paths.map((path) => join(root, nameDraft(path)))) if (statOf(draft)) rmSync(draft);
}

/**
 * Changes all of the files or none, each whole, by a rename. It never waits, so Ctrl-C can't stop it half-way. A kill
 * can, and then leaves the first files changed and the others as they were.
 */
export function replaceFiles(root: string, replacements: readonly Replacement[]): void {
  // Removals go last, so that a kill in the middle of a rename leaves both files and not neither.
  const ordered = replacements.toSorted((a, b) => Number(!a.to) - Number(!b.to));
  const paths = ordered.map(({ path }) => path);
  const [undo, made]: [Replacement[], string[]] = [[], []];
  removeDrafts(root, paths);
  try {
    // Every draft comes first, so that a full disk or a read-only folder leaves nothing to take back.
    for (const each of ordered) prepare(root, each, made);
    for (const each of ordered) {
      const was = readContent(join(root, each.path));
      commit(root, each);
      undo.unshift({ path: each.path, to: was });
    }
  } catch (error) {
    removeDrafts(root, paths);
    for (const each of undo) {
      prepare(root, each, []);
      commit(root, each);
    }
    for (const folder of made) rmdirSync(folder);
    throw error;
  }
}

function readContent(file: string): Content {
  const stat = statOf(file);
  return stat ? { bytes: readFileSync(file), mode: stat.mode & 0o7777 } : null;
}

/** New folders are added to `made`, deepest first. */
function makeFolder(folder: string, made: string[]): void {
  if (statOf(folder)) return;
  makeFolder(dirname(folder), made);
  mkdirSync(folder);
  made.unshift(folder);
}

function prepare(root: string, { path, to }: Replacement, made: string[]): void {
  const [file, draft] = [join(root, path), join(root, nameDraft(path))];
  const old = statOf(file);
  if (!to) {
    if (old) accessSync(dirname(file), constants.W_OK);
    return;
  }
  makeFolder(dirname(file), made);
  writeFileSync(draft, to.bytes, { flag: 'wx', mode: to.mode, flush: true });
  if (old && process.getuid?.() === 0) chownSync(draft, old.uid, old.gid);
  chmodSync(draft, to.mode);
}

function commit(root: string, { path, to }: Replacement): void {
  if (to) renameSync(join(root, nameDraft(path)), join(root, path));
  else rmSync(join(root, path), { force: true });
}
