// What is done with `store.db` before SQLite opens it, which would take a lost file for a new store.
import { randomBytes } from 'node:crypto';
import {
  accessSync,
  chmodSync,
  constants,
  copyFileSync,
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt, codeOf } from '../system/errors.ts';

/** Each entry of these is named after its record. */
export const RECORD_FOLDERS = ['kept', 'recordings', 'staged', 'cancel'];

export const PAGE_BYTES = 4096;

/** It has SQLite's code, so that it is reported like the damage that SQLite finds. */
export const damage = (message: string): Error => Object.assign(new Error(message), { code: 'SQLITE_CORRUPT' });

export const sizeOf = (file: string): number => statSync(file, { throwIfNoEntry: false })?.size ?? 0;

/** Makes the file unless it is there. It appears whole or not at all, so an empty one is always damage. */
export function createIfNew(file: string, fill: (draft: string) => void): void {
  if (existsSync(file)) return;
  const home = dirname(file);
  const remains = [
    ...['store.db-wal', 'mask.key'].filter((name) => existsSync(join(home, name))),
    ...RECORD_FOLDERS.filter((name) => attempt(() => readdirSync(join(home, name)))?.some(isRecordName)),
  ];
  // Asked again: another process may have just made all of it.
  if (existsSync(file)) return;
  if (remains.length > 0) throw damage(`the file is gone, though its folder still has ${remains.join(', ')}`);
  mkdirSync(home, { recursive: true, mode: 0o700 });
  const draft = `${file}.${randomBytes(6).toString('hex')}`;
  try {
    // SQLite gives its side files the mode of this one.
    writeFileSync(draft, '', { mode: 0o600 });
    fill(draft);
    publish(draft, file);
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}

const isRecordName = (name: string): boolean => /^[0-9a-f]{16}\b/.test(name);

/** Unlike a rename, both ways fail if another process was first. Some file systems have no links. */
function publish(draft: string, file: string): void {
  try {
    linkSync(draft, file);
  } catch {
    copyFileSync(draft, file, constants.COPYFILE_EXCL);
  }
}

/** Why the store can't be written to, if it can't. SQLite needs the folder and the side files too. */
export function findWriteBar(file: string): string | undefined {
  for (const path of [dirname(file), file, `${file}-wal`, `${file}-shm`]) {
    try {
      accessSync(path, constants.W_OK);
    } catch (error) {
      if (codeOf(error) === 'EROFS') return `${path} is on a read-only file system`;
      if (codeOf(error) !== 'ENOENT') return `you have no permission to write to ${path}`;
    }
  }
  return undefined;
}

/** Copies the file with its log, which holds the newest records. False if a writer changed them meanwhile. */
export function copyAtRest(file: string, copy: string): boolean {
  const stamp = (path: string): string => {
    const stat = statSync(path, { bigint: true, throwIfNoEntry: false });
    return `${stat?.ino} ${stat?.size} ${stat?.mtimeNs}`;
  };
  const take = (suffix: string): void => {
    rmSync(copy + suffix, { force: true });
    try {
      copyFileSync(file + suffix, copy + suffix, constants.COPYFILE_FICLONE);
      chmodSync(copy + suffix, 0o600);
    } catch (error) {
      if (codeOf(error) !== 'ENOENT' || suffix === '') throw error;
    }
  };
  const before = stamp(file);
  take('');
  const logBefore = stamp(`${file}-wal`);
  take('-wal');
  return stamp(`${file}-wal`) === logBefore && stamp(file) === before;
}
