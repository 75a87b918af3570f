import { randomBytes } from 'node:crypto';
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../system/errors.ts';

/** The key that gives a secret the same mask in every process of one store, and lets nobody guess it from the mask. */
export function readMaskKey(home: string): Buffer {
  const file = join(home, 'mask.key');
  if (existsSync(file)) return readFileSync(file);
  const [key, draft] = [randomBytes(32), `${file}.${process.pid}`];
  try {
    writeFileSync(draft, key, { mode: 0o600 });
    // Unlike a rename, this fails if another process was first.
    linkSync(draft, file);
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return readFileSync(file);
    // A store that can't be written to is only being read, and any key will do for that.
  } finally {
    rmSync(draft, { force: true });
  }
  return key;
}
