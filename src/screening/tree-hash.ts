import { createHash } from 'node:crypto';
import { readdirSync, readlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readRegular, realPath, statOf } from '../system/files.ts';
import { sha256 } from '../system/sha256.ts';

const MAX_FILE_BYTES = 256 * 1024 * 1024;

const isCache = (file: string): boolean => file.split('/').includes('__pycache__');

/** Editions of the installer differ on whether Python's caches and their own marker count. */
const LEFT_OUT: readonly ((file: string) => boolean)[] = [
  (file) => isCache(file) || basename(file) === '.ghost-alice-install.json',
  isCache,
  () => false,
];

/** Whether what is on disk still has the hash that the installer recorded. Of a link, it hashes only where it leads. */
export function hasTreeHash(path: string, mode: string, hash: string): boolean {
  const real = realPath(path);
  if (!real) return false;
  if (mode === 'symlink' || mode === 'junction') {
    return sha256(`link:${statOf(path)?.isSymbolicLink() ? readlinkSync(path) : path}`) === hash;
  }
  if (!statOf(real)?.isDirectory()) return sha256(bytesOf(real)) === hash;
  const files = listFiles(real, '');
  return LEFT_OUT.some((leftOut) => {
    const sum = createHash('sha256');
    for (const file of files.filter((each) => !leftOut(each))) {
      sum.update(`${file}\0`);
      sum.update(bytesOf(join(real, file)));
      sum.update('\0');
    }
    return sum.digest('hex') === hash;
  });
}

function bytesOf(file: string): Buffer {
  return readRegular(realPath(file) ?? file, MAX_FILE_BYTES) ?? Buffer.alloc(0);
}

/** Relative paths, folder by folder in order of code point. Links to files count, and links to folders don't. */
export function listFiles(root: string, folder: string): string[] {
  return readdirSync(join(root, folder))
    .sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)))
    .flatMap((name) => {
      const path = join(root, folder, name);
      if (statOf(path)?.isDirectory()) return listFiles(root, join(folder, name));
      return statOf(realPath(path) ?? path)?.isFile() ? join(folder, name) : [];
    });
}
