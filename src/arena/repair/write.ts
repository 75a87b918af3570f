import { accessSync, chmodSync, constants, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { statOf } from '../../system/files.ts';
import { resolveLinks } from '../../system/resolve-links.ts';
import type { PlainFiles } from './patch.ts';

/** Every file is written beside its place first, so that a full disk or a read-only folder changes nothing. */
export function writeFiles(root: string, paths: readonly string[], files: PlainFiles): void {
  const moves = paths.map((path) => {
    const target = resolveLinks(join(root, path));
    return { path, file: files.get(path), target, draft: `${target}.${process.pid}.tmp` };
  });
  try {
    for (const { path, file, target, draft } of moves) {
      if (!file) {
        accessSync(dirname(join(root, path)), constants.W_OK);
        continue;
      }
      mkdirSync(dirname(target), { recursive: true });
      writeFileSync(draft, file.bytes, { flag: 'wx' });
      const mode = (statOf(target)?.mode ?? 0o644) & 0o777;
      chmodSync(draft, !file.executable ? mode & 0o666 : mode & 0o100 ? mode : mode | ((mode & 0o444) >> 2));
    }
    for (const { path, file, target, draft } of moves) {
      if (file) renameSync(draft, target);
      else rmSync(join(root, path));
    }
  } finally {
    for (const { draft } of moves) if (existsSync(draft)) rmSync(draft);
  }
}
