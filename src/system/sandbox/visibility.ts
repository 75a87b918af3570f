import { homedir, tmpdir } from 'node:os';
import { resolve } from 'node:path';
import { realPath } from '../files.ts';
import type { Secrecy } from './sandbox.ts';

export interface Visibility {
  /** Real paths that can't be read, unless something deeper is exposed or mounted. */
  covered: string[];
  /** What stays readable: each path as it was asked for, and where it really is. */
  exposed: { path: string; real: string }[];
}

const found = new WeakMap<Secrecy, Map<string, string | undefined>>();

/**
 * Worked out for each process, because a secret path may appear or vanish while a match runs. `fewest` leaves out
 * the secrets that a private folder covers anyway, of which a collection has thousands.
 */
export function visibilityOf(
  secrecy: Secrecy,
  systemFolders: readonly string[],
  expose: readonly string[],
  { fewest = false, hide = [] }: { fewest?: boolean; hide?: readonly string[] | undefined } = {},
): Visibility {
  const privates = resolveExisting([...systemFolders, homedir(), tmpdir(), ...secrecy.private]);
  const wanted = expose.flatMap((path) => {
    const real = realPath(resolve(path));
    return real && real !== '/' ? [{ path: resolve(path), real }] : [];
  });
  const needsCover = (real: string | undefined): boolean =>
    !real ||
    !privates.some((folder) => holds(folder, real)) ||
    wanted.some((each) => holds(each.real, real) || holds(real, each.real));
  const secrets = resolveExisting(secrecy.hidden.filter((path) => !fewest || needsCover(resolveOnce(secrecy, path))));
  // A secret that holds a private folder is only made private: hiding it outright would take the user's tools too.
  const hidden = secrets.filter((path) => !privates.some((folder) => holds(path, folder)));
  const exposed = wanted.filter(({ real }) => !hidden.some((secret) => holds(secret, real)));
  // What the user exposed by name stays readable.
  const settings = resolveExisting(hide).filter((path) => !exposed.some(({ real }) => real === path));
  return { covered: [...privates, ...secrets, ...settings], exposed };
}

function resolveExisting(paths: readonly string[]): string[] {
  return [...new Set(paths.flatMap((path) => realPath(path) ?? []))].filter((path) => path !== '/');
}

function resolveOnce(secrecy: Secrecy, path: string): string | undefined {
  const places = found.get(secrecy) ?? new Map<string, string | undefined>();
  const real = places.get(path) ?? realPath(path);
  found.set(secrecy, places.set(path, real));
  return real;
}

/** A quick `isInside`, for resolved paths other than the root. */
export function holds(folder: string, path: string): boolean {
  return path.startsWith(folder) && (path.length === folder.length || path[folder.length] === '/');
}
