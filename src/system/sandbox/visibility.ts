import { homedir, tmpdir } from 'node:os';
import { resolve } from 'node:path';
import { realPath } from '../files.ts';
import { isInside } from '../paths.ts';
import type { Secrecy } from './sandbox.ts';

export interface Visibility {
  /** Real paths that can't be read, unless something deeper is exposed or mounted. */
  covered: string[];
  /** What stays readable: each path as it was asked for, and where it really is. */
  exposed: { path: string; real: string }[];
}

/** Worked out for each process, because a secret path may appear or vanish while a match runs. */
export function visibilityOf(
  secrecy: Secrecy,
  systemFolders: readonly string[],
  expose: readonly string[],
): Visibility {
  const privates = existing([...systemFolders, homedir(), tmpdir(), ...secrecy.private]);
  const secrets = existing(secrecy.hidden);
  // A secret that holds a private folder is only made private: hiding it outright would take the user's tools too.
  const hidden = secrets.filter((path) => !privates.some((folder) => isInside(path, folder)));
  const exposed = expose.flatMap((path) => {
    const real = realPath(resolve(path));
    if (!real || real === '/' || hidden.some((secret) => isInside(secret, real))) return [];
    return [{ path: resolve(path), real }];
  });
  return { covered: [...privates, ...secrets], exposed };
}

function existing(paths: readonly string[]): string[] {
  return [...new Set(paths.flatMap((path) => realPath(path) ?? []))].filter((path) => path !== '/');
}
