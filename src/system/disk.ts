import { statfsSync } from 'node:fs';

/** A write that fails gives back the blocks that it had taken, so a full disk seldom shows exactly none. */
const SLACK_BYTES = 256 * 1024;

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
