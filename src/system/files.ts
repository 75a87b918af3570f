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
import { dirname, join } from 'node:path';
import { attempt } from './errors.ts';
import { launch } from './launcher.ts';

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
  return attempt(() => lstatSync(path, { throwIfNoEntry: false }));
}

export function isExecutable(path: string): boolean {
  return ((statOf(path)?.mode ?? 0) & 0o100) !== 0;
}

export function realPath(path: string): string | undefined {
  // Asked first, because making an error takes longer than the question.
  return existsSync(path) ? attempt(() => realpathSync.native(path)) : undefined;
}

/**
 * Writes `path` under `root`, or removes it when `content` is null. Whatever is in the way is replaced, so that a
 * link left by an agent can't send the write outside `root`.
 */
export function putFile(root: string, path: string, content: Uint8Array | string | null, executable = false): void {
  let folder = root;
  for (const part of dirname(`./${path}`).split('/')) {
    folder = join(folder, part);
    const stat = statOf(folder);
    if (stat?.isDirectory()) continue;
    if (content === null) return;
    if (stat) unlinkSync(folder);
    mkdirSync(folder, { recursive: true });
  }
  removeTree(join(root, path));
  if (content !== null) writeFileSync(join(root, path), content, { mode: executable ? 0o755 : 0o644 });
}

/** Removes a file or folder, even one whose owner took away their own permissions. */
export function removeTree(path: string): void {
  try {
    const stat = lstatSync(path, { throwIfNoEntry: false });
    if (stat?.isDirectory()) rmSync(path, { recursive: true, force: true });
    else if (stat) unlinkSync(path);
  } catch {
    unlock(path);
    rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** `removeTree` for a folder that nothing uses any more. `rm` does the work, which leaves this thread free. */
export async function clearAway(folder: string): Promise<void> {
  await launch('rm', ['-rf', '--', folder], { env: { PATH: process.env.PATH ?? '' } }).catch(() => {});
  removeTree(folder);
}

/** Removes all that is in some folders, which stay, as a sandbox that has them mounted needs. */
export async function emptyFolders(folders: readonly string[]): Promise<void> {
  const list = (folder: string): string[] => readdirSync(folder).map((name) => `${folder}/${name}`);
  const existing = folders.filter((folder) => statOf(folder)?.isDirectory());
  for (const folder of existing) chmodSync(folder, 0o755);
  const paths = existing.flatMap(list);
  await launch('rm', ['-rf', '--', ...paths], { env: { PATH: process.env.PATH ?? '' } }).catch(() => {});
  for (const path of paths) removeTree(path);
}

function unlock(path: string): void {
  if (!statOf(path)?.isDirectory()) return;
  chmodSync(path, 0o700);
  for (const name of readdirSync(path)) unlock(join(path, name));
}
