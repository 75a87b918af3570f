import { attempt } from '../../system/errors.ts';
import { toSnapshot } from './fork.ts';
import { diffPaths, type PlainFiles } from './patch.ts';

/** One repair's patch, with the files as the store has them: a secret in one is masked. */
export interface Version {
  entry: string | undefined;
  before: PlainFiles;
  after: PlainFiles;
  apply(files: PlainFiles): PlainFiles;
}

export function listTouched(versions: readonly Version[]): string[] {
  return [...new Set(versions.flatMap(({ before, after }) => diffPaths(before, after)))].sort();
}

/**
 * The source with the rest of the patches, of which a killed command may have written some files. Undefined unless
 * that has the `wanted` hash, as it can't if anything else has changed.
 */
export function finishPatching(
  source: PlainFiles,
  versions: readonly Version[],
  wanted: string,
): PlainFiles | undefined {
  const last = versions.at(-1)?.after ?? source;
  const differing = [...versions.map(({ before }) => before), last].map((files) => new Set(diffPaths(source, files)));
  const touched = listTouched(versions);
  const unknown = touched.filter((path) => differing.every((paths) => paths.has(path)));
  const known = touched.filter((path) => !unknown.includes(path));
  const settled = takeFiles(source, last, known);
  // A file with a secret matches no stored copy. Files are written in order, so each place to stop is tried.
  for (let written = 0; written <= unknown.length; written++) {
    const waiting = unknown.slice(written);
    for (const [at, { before }] of versions.entries()) {
      const start = takeFiles(before, source, waiting);
      const patched = attempt(() => versions.slice(at).reduce((files, { apply }) => apply(files), start));
      const result = patched && takeFiles(settled, patched, waiting);
      if (result && toSnapshot(result).hash === wanted) return result;
    }
  }
  return undefined;
}

/** `files`, with these paths as `from` has or lacks them. */
function takeFiles(files: PlainFiles, from: PlainFiles, paths: readonly string[]): PlainFiles {
  const result = new Map(files);
  for (const path of paths) {
    const file = from.get(path);
    if (file) result.set(path, file);
    else result.delete(path);
  }
  return result;
}
