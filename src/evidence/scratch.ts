import { randomBytes } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { requireScratchRoom } from '../system/disk.ts';
import { CrashtestError, messageOf } from '../system/errors.ts';
import { realPath } from '../system/files.ts';
import type { Store } from './store.ts';

/** Makes a temporary folder, such as the one that holds a match's machines. It is leased first, so that not even a kill leaves it for good. */
export function leaseScratch(store: Store): string {
  requireScratchRoom();
  const folder = join(realPath(tmpdir()) ?? tmpdir(), `tmp.${randomBytes(6).toString('hex')}`);
  store.lease(folder);
  try {
    mkdirSync(folder, { mode: 0o700 });
  } catch (cause) {
    store.release(folder);
    throw new CrashtestError('no-scratch', `Could not make a temporary folder: ${messageOf(cause)}.`, {
      next: 'Point TMPDIR at a folder that you can write to.',
      cause,
    });
  }
  return folder;
}
