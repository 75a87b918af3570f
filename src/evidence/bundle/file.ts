import { randomBytes } from 'node:crypto';
import { linkSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CrashtestError, codeOf, messageOf } from '../../system/errors.ts';
import { statOf } from '../../system/files.ts';
import { checkSize } from './parse.ts';

const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  EISDIR: 'it is a folder',
  EACCES: 'permission was denied',
  ENOSPC: 'the disk is full',
};

const reasonOf = (error: unknown): string => REASONS[codeOf(error) ?? ''] ?? messageOf(error);

/** A file that the user named. `what` is for the message. */
export function readNamed(file: string, what: string): Uint8Array {
  try {
    const stat = statSync(file);
    checkSize(stat.size, file);
    if (stat.isCharacterDevice()) throw new Error('it is a device');
    return readFileSync(file);
  } catch (cause) {
    if (cause instanceof CrashtestError) throw cause;
    throw new CrashtestError('unreadable-file', `Could not read ${what}: ${reasonOf(cause)}.`, {
      file,
      next: 'Check the path.',
      cause,
    });
  }
}

/** Refuses to replace anything unasked, and anything but a plain file at all. */
export function checkTarget(file: string, replace: boolean): void {
  const stat = statOf(file);
  if (!stat || (replace && stat.isFile())) return;
  throw new CrashtestError('file-exists', stat.isFile() ? 'This file exists.' : 'This is not a plain file.', {
    file,
    next: `Give another name${stat.isFile() ? ', or add --force to replace it' : ''}.`,
  });
}

/** The file appears whole or not at all. */
export function writeWhole(file: string, bytes: Uint8Array, replace: boolean): void {
  const draft = join(dirname(file), `.crashtest-${randomBytes(6).toString('hex')}.part`);
  try {
    writeFileSync(draft, bytes, { flag: 'wx', flush: true });
    if (replace || !linked(draft, file)) {
      checkTarget(file, replace);
      renameSync(draft, file);
    }
  } catch (cause) {
    if (cause instanceof CrashtestError) throw cause;
    throw new CrashtestError('export-failed', `Could not write it: ${reasonOf(cause)}.`, {
      file,
      next: 'Name a file in a folder that exists and has room.',
      cause,
    });
  } finally {
    if (statOf(draft)) rmSync(draft);
  }
}

/** Unlike renaming, linking can't replace a file that appeared meanwhile. Some file systems have no links. */
function linked(draft: string, file: string): boolean {
  try {
    linkSync(draft, file);
    return true;
  } catch {
    return false;
  }
}

/** For results that are several files. */
export function makeFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true });
  } catch (cause) {
    throw new CrashtestError('export-failed', `Could not make this folder: ${reasonOf(cause)}.`, {
      file: folder,
      next: 'Name one that you can write to.',
      cause,
    });
  }
}
