import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { realPath, removeTree } from './files.ts';

/** Gives `use` the real path of a new folder, and removes it afterwards. The default name tells a subject nothing. */
export async function inTemporaryFolder<T>(use: (folder: string) => Promise<T>, prefix = 'tmp.'): Promise<T> {
  const folder = mkdtempSync(join(realPath(tmpdir()) ?? tmpdir(), prefix));
  try {
    return await use(folder);
  } finally {
    removeTree(folder);
  }
}
