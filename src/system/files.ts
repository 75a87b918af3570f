import {
  chmodSync,
  closeSync,
  constants,
  existsSync,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  realpathSync,
  rmSync,
  type Stats,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';

/** Up to `limit` bytes of a regular file. A link, a FIFO or anything unreadable gives undefined and never blocks. */
export function readRegular(path: string, limit: number): Buffer | undefined {
  let fd: number | undefined;
  try {
    fd = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    const stat = fstatSync(fd);
    if (!stat.isFile()) return undefined;
    const bytes = Buffer.allocUnsafe(Math.min(stat.size, limit));
    return bytes.subarray(0, readSync(fd, bytes, 0, bytes.length, 0));
  } catch {
    return undefined;
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

export function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function isExecutable(path: string): boolean {
  return ((statOf(path)?.mode ?? 0) & 0o100) !== 0;
}

export function realPath(path: string): string | undefined {
  try {
    // Asked first, because making an error takes longer than the question.
    return existsSync(path) ? realpathSync.native(path) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Writes `path` under `root`, or removes it when `content` is null. Whatever is in the way is replaced, so that a
 * link left by an agent can't send the write outside `root`.
 */
export function putFile(root: string, path: string, content: Uint8Array | string | null, executable = false): void {
  let folder = root;
  for (const part of ['.', ...dirname(path).split('/')]) {
    folder = join(folder, part);
    if (statOf(folder)?.isDirectory()) continue;
    if (content === null) return;
    rmSync(folder, { force: true });
    mkdirSync(folder, { recursive: true });
  }
  removeTree(join(root, path));
  if (content !== null) writeFileSync(join(root, path), content, { mode: executable ? 0o755 : 0o644 });
}

/** Removes a file or folder, even one whose owner took away their own permissions. */
export function removeTree(path: string): void {
  try {
    if (lstatSync(path, { throwIfNoEntry: false })) rmSync(path, { recursive: true, force: true });
  } catch {
    unlock(path);
    rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** `removeTree` for a folder that nothing uses any more. Removing a folder waits for the disk, so that is done aside. */
export async function clearAway(folder: string): Promise<void> {
  try {
    const entries = lstatSync(folder).isDirectory() ? readdirSync(folder, { withFileTypes: true }) : [];
    for (const entry of entries) if (!entry.isDirectory()) unlinkSync(`${folder}/${entry.name}`);
    await Promise.allSettled(entries.map((entry) => entry.isDirectory() && clearAway(`${folder}/${entry.name}`)));
    await rmdir(folder);
  } catch {
    removeTree(folder);
  }
}

function unlock(path: string): void {
  if (!statOf(path)?.isDirectory()) return;
  chmodSync(path, 0o700);
  for (const name of readdirSync(path)) unlock(join(path, name));
}
