import { readdirSync } from 'node:fs';
import { isAbsolute, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { attempt } from '../system/errors.ts';
import { isInside } from '../system/paths.ts';
import { readWithin } from '../system/read-within.ts';

/** The tested repository. Go and Cargo don't say which file holds a test, so that is looked up in it. */
export interface Project {
  rootAsSeen: string;
  /** Set if a crash is to say where it was thrown. An editable install finds the same files at `alsoAt`. */
  stacks?: { alsoAt: string[] } | undefined;
  read(path: string): string | undefined;
  list(folder: string): string[];
}

export function openProject(root: string, rootAsSeen: string): Project {
  const texts = new Map<string, string | undefined>();
  return {
    rootAsSeen,
    read(path) {
      if (!texts.has(path)) texts.set(path, readWithin(root, path)?.toString());
      return texts.get(path);
    },
    list: (folder) => attempt(() => readdirSync(join(root, folder)).sort()) ?? [],
  };
}

/** Empty for a path that is not below `root`. */
export function toRepositoryPath(file: string, root: string): string {
  const path = file.startsWith('file:') ? attempt(() => fileURLToPath(file)) : file;
  return path && isAbsolute(path) && isInside(root, path) ? relative(root, path) : '';
}
