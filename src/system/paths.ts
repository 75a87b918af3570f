import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

const NORMAL = /^(?:\/(?!\.\.?(?:\/|$))[^/]+)+$/;

/** Whether `path` is `folder` or lies under it. Purely textual: resolve links first where they matter. */
export function isInside(folder: string, path: string): boolean {
  // Resolving is slow, and changes nothing in paths that are absolute and normal already.
  if (NORMAL.test(folder) && NORMAL.test(path)) return path === folder || path.startsWith(`${folder}/`);
  const route = relative(folder, path);
  return route !== '..' && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** The installed package's folder, found the same way from the source, the library build and the bundled command. */
export function packageRoot(): string {
  let folder = dirname(fileURLToPath(import.meta.url));
  // The bundle's own folder has a package.json too, which only names its module format.
  if (basename(folder) === 'bin') folder = dirname(folder);
  while (!existsSync(join(folder, 'package.json')) && folder !== dirname(folder)) folder = dirname(folder);
  return folder;
}

export function packageVersion(): string {
  return (JSON.parse(readFileSync(join(packageRoot(), 'package.json'), 'utf8')) as { version: string }).version;
}
