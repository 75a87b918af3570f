import { statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { CrashtestError, codeOf, messageOf } from './errors.ts';

/** A write that fails gives back the blocks that it had taken, so a full disk seldom shows exactly none. */
const SLACK_BYTES = 1024 * 1024;

/** Whether the disk that holds `folder` has run out of space or of inodes. */
export function hasNoRoom(folder: string): boolean {
  try {
    const { blocks, bavail, bfree, bsize, files, ffree } = statfsSync(folder);
    // Root may use the reserve. A file system that keeps no count gives a total of 0.
    const free = process.getuid?.() === 0 ? bfree : bavail;
    return (blocks > 0 && free * bsize < SLACK_BYTES) || (files > 0 && ffree < 8);
  } catch {
    return false;
  }
}

const NEXT = 'Free some space, or point TMPDIR at a temporary folder on a larger disk.';

/** On a full disk, commands and tests fail through no fault of a skill, and so does the probe of the sandbox. */
export function requireScratchRoom(): void {
  if (hasNoRoom(tmpdir())) throw new CrashtestError('disk-full', 'This disk is full.', { file: tmpdir(), next: NEXT });
}

/** Any write can meet a full disk, which is not a defect to report. Other errors stay as they are. */
export function explainFullDisk(error: unknown): unknown {
  if (codeOf(error) !== 'ENOSPC' && codeOf(error) !== 'EDQUOT') return error;
  return new CrashtestError('disk-full', `A disk is full (${messageOf(error)}).`, { next: NEXT, cause: error });
}
