import { dirname, join } from 'node:path';
import { readRegular, realPath } from './files.ts';
import { MAX_FILE_BYTES } from './frames/walk.ts';
import { isInside } from './paths.ts';

/** An agent may have turned a folder into a link that leads out of its sandbox. */
export function readWithin(workspace: string, path: string): Buffer | undefined {
  const folder = realPath(dirname(join(workspace, path)));
  return folder && isInside(workspace, folder) ? readRegular(join(workspace, path), MAX_FILE_BYTES) : undefined;
}
