import { constants, copyFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readRegular, realPath, statOf } from '../files.ts';
import { MAX_FILE_BYTES } from '../frames/walk.ts';
import { namesIn } from '../machine/version-managers.ts';

/** A package manager's downloads. Only those that the project's lockfiles name are copied to a fresh home. */
export interface Downloads {
  manifest: string;
  lockfile: string;
  /** The cache is large, and is copied only where the set-up or test command matches. */
  onlyFor?: RegExp;
  copy(lockfiles: string, home: string): void;
}

/** Copies these files and folders of `from`, as far as they exist. Links stay behind, since one may lead anywhere. */
export function copyPresent(from: string, to: string, paths: Iterable<string>): void {
  for (const path of paths) {
    const [source, target] = [join(from, path), join(to, path)];
    const stat = path.split('/').includes('..') ? undefined : statOf(source);
    if (stat?.isDirectory()) {
      mkdirSync(target, { recursive: true });
      copyPresent(source, target, namesIn(source));
    } else if (stat?.isFile() && !statOf(target)) {
      mkdirSync(dirname(target), { recursive: true });
      copyFileSync(source, target, constants.COPYFILE_FICLONE);
    }
  }
}

/** Empty for a file that can't be read. People link their settings, so a link is followed. */
export function readText(path: string): string {
  return new TextDecoder().decode(readRegular(realPath(path) ?? path, MAX_FILE_BYTES));
}
