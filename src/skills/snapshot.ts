import { chmodSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { hashJson } from '../evidence/hashing.ts';
import { CrashtestError } from '../system/errors.ts';
import { isInside } from '../system/paths.ts';
import { sha256 } from '../system/sha256.ts';
import type { Snapshot, SnapshotFile } from './skill.ts';

/** Part of the hash, so that a later layout can never collide with this one. */
const FORMAT = 'skill-snapshot/1';

export type LooseFile = Omit<SnapshotFile, 'hash'>;

/** Takes files in any order. The caller must not change their bytes afterwards. */
export function freeze(files: Iterable<LooseFile>): Snapshot {
  const sorted = [...files]
    .map(({ path, bytes, executable }) => Object.freeze({ path, bytes, executable, hash: sha256(bytes) }))
    // Code units, because the order must not depend on the locale.
    .sort((a, b) => (a.path < b.path ? -1 : 1));
  sorted.forEach(({ path }, index) => {
    if (path.split('/').some((part) => ['', '.', '..'].includes(part))) throw badPath(path, 'is not a plain path');
    if (path === sorted[index - 1]?.path) throw badPath(path, 'is given twice');
  });
  const listing = sorted.map(({ path, hash, executable }) => ({ path, hash, executable }));
  return Object.freeze({ hash: hashJson({ format: FORMAT, files: listing }), files: Object.freeze(sorted) });
}

/** Writes exact bytes and execute bits, whatever the umask. `folder` is created, and should be new or empty. */
export function writeSnapshot(snapshot: Snapshot, folder: string): void {
  mkdirSync(folder, { recursive: true });
  for (const file of snapshot.files) {
    const target = resolve(folder, file.path);
    // A snapshot rebuilt from someone else's record may not have been through `freeze`.
    if (!isInside(folder, target)) throw badPath(file.path, 'escapes the skill');
    mkdirSync(dirname(target), { recursive: true });
    // Replaces a link of the same name, instead of writing through it.
    rmSync(target, { force: true });
    writeFileSync(target, file.bytes, { flag: 'wx' });
    chmodSync(target, file.executable ? 0o755 : 0o644);
  }
}

function badPath(path: string, problem: string): CrashtestError {
  return new CrashtestError('bad-snapshot-path', `${JSON.stringify(path)} ${problem}.`, {
    next: "Name each file once, relative to the skill's folder and without `.` or `..` parts.",
  });
}
