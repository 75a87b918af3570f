import { basename, dirname, join } from 'node:path';
import { realPath } from './files.ts';

/** The real path of something that may not exist yet. `path` is absolute. */
export function resolveLinks(path: string): string {
  return realPath(path) ?? (path === dirname(path) ? path : join(resolveLinks(dirname(path)), basename(path)));
}
