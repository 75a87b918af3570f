import { readdirSync, readlinkSync, type Stats } from 'node:fs';
import { readRegular, statOf } from '../files.ts';
import { sha256 } from '../sha256.ts';
import type { FileEntry } from './frame.ts';

/** A larger file is known by its first 16 MB and its size. */
export const MAX_FILE_BYTES = 16 * 1024 * 1024;

/** File times tick coarsely, so a file this fresh could change again with no visible sign. */
const SETTLE_MS = 20;

/** A copy keeps the size, mode and modification time, but not the inode and change time. */
interface Sighting extends Pick<Stats, 'size' | 'mode' | 'mtimeMs' | 'ino'> {
  entry: FileEntry;
  /** Left out until it can be trusted. */
  ctimeMs: number | undefined;
}

/** Hashes a folder's files without asking git, which the agent may have broken. Unchanged files are not re-read. */
export class Walker {
  private readonly root: string;
  private readonly skip: ReadonlySet<string>;
  private seen = new Map<string, Sighting>();
  private justCopied = false;

  /** `skip` holds folders, relative to `root`, that are never entered. */
  constructor(root: string, skip: ReadonlySet<string> = new Set()) {
    this.root = root;
    this.skip = skip;
  }

  /** A walker for an exact copy of this folder, whose first walk need not read the files again. */
  forCopy(root: string): Walker {
    const copy = new Walker(root, this.skip);
    copy.seen = this.seen;
    copy.justCopied = true;
    return copy;
  }

  walk(): Map<string, FileEntry> {
    const seen = new Map<string, Sighting>();
    const settled = Date.now() - SETTLE_MS;
    const folders = statOf(this.root)?.isDirectory() ? [''] : [];
    for (let folder = folders.pop(); folder !== undefined; folder = folders.pop()) {
      for (const name of attempt(() => readdirSync(`${this.root}/${folder}`)) ?? []) {
        const path = folder + name;
        if (name === '.git' || this.skip.has(path)) continue;
        const stat = statOf(`${this.root}/${path}`);
        if (stat?.isDirectory()) folders.push(`${path}/`);
        else if (stat) seen.set(path, this.sight(path, stat, settled));
      }
    }
    this.seen = seen;
    this.justCopied = false;
    const files = new Map<string, FileEntry>();
    for (const [path, { entry }] of seen) files.set(path, entry);
    return files;
  }

  /** Runs for every file in every frame, so an unchanged file costs no new object or text. */
  private sight(path: string, stat: Stats, settled: number): Sighting {
    const { size, mode, mtimeMs, ino, ctimeMs } = stat;
    const known = this.seen.get(path);
    const sameShape = known?.size === size && known.mode === mode && known.mtimeMs === mtimeMs;
    if (sameShape && known.ino === ino && known.ctimeMs === ctimeMs) return known;
    const entry = sameShape && this.justCopied ? known.entry : describe(`${this.root}/${path}`, stat);
    return { entry, size, mode, mtimeMs, ino, ctimeMs: ctimeMs < settled ? ctimeMs : undefined };
  }
}

function describe(path: string, stat: Stats): FileEntry {
  if (stat.isSymbolicLink()) return { kind: 'link', hash: sha256(attempt(() => readlinkSync(path)) ?? '') };
  const bytes = stat.isFile() ? readRegular(path, MAX_FILE_BYTES) : undefined;
  if (!bytes) return { kind: 'other', hash: sha256('') };
  const hash = stat.size > MAX_FILE_BYTES ? sha256(`${sha256(bytes)} ${stat.size}`) : sha256(bytes);
  return { kind: stat.mode & 0o100 ? 'executable' : 'file', hash };
}

/** Files vanish and turn unreadable under a running agent; the next frame shows how it ended. */
function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
