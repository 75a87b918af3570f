import { join, relative } from 'node:path';
import { statOf } from '../../system/files.ts';
import { type Replacement, removeDrafts, replaceFiles } from '../../system/replace-files.ts';
import { resolveLinks } from '../../system/resolve-links.ts';
import type { PlainFiles } from './patch.ts';

const followLinks = (root: string, path: string): string =>
  relative(resolveLinks(root), resolveLinks(join(root, path)));

/** Writes all of `paths` or none, through any links. One that `files` lacks is removed. */
export function writeFiles(root: string, paths: readonly string[], files: PlainFiles): void {
  const top = resolveLinks(root);
  const replacements = paths.map((given): Replacement => {
    const file = files.get(given);
    if (!file) return { path: given, to: null };
    const path = followLinks(top, given);
    const old = (statOf(join(top, path))?.mode ?? 0o644) & 0o777;
    const mode = !file.executable ? old & 0o666 : old & 0o100 ? old : old | ((old & 0o444) >> 2);
    return { path, to: { bytes: file.bytes, mode } };
  });
  // A link and its target may both be among the files.
  replaceFiles(top, [...new Map(replacements.map((each) => [each.path, each])).values()]);
}

/** Removes what a killed `writeFiles` left. */
export function clearDrafts(root: string, paths: readonly string[]): void {
  const targets = paths.map((path) => followLinks(root, path));
  removeDrafts(resolveLinks(root), targets);
}
