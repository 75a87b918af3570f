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
  path: string;
  entry: FileEntry;
  /** Left out until it can be trusted. */
  ctimeMs: number | undefined;
}

interface Child {
  name: string;
  path: string;
  absolute: string;
  skipped: boolean;
}

/** Hashes a folder's files without asking git, which the agent may have broken. Unchanged files are not re-read. */
export class Walker {
  private readonly root: string;
  private readonly skip: ReadonlySet<string>;
  private seen = new Map<string, Sighting>();
  private files: ReadonlyMap<string, FileEntry> = new Map();
  private listings = new Map<string, Child[]>();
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
    copy.files = this.files;
    copy.justCopied = true;
    return copy;
  }

  /** Gives the very same map as last time if no file has changed. */
  walk(): ReadonlyMap<string, FileEntry> {
    const found: Sighting[] = [];
    const listings = new Map<string, Child[]>();
    const settled = Date.now() - SETTLE_MS;
    const folders = statOf(this.root)?.isDirectory() ? [''] : [];
    for (let folder = folders.pop(); folder !== undefined; folder = folders.pop()) {
      const children = this.list(folder);
      listings.set(folder, children);
      for (const child of children) {
        const stat = child.skipped ? undefined : statOf(child.absolute);
        if (stat?.isDirectory()) folders.push(`${child.path}/`);
        else if (stat) found.push(this.sight(child, stat, settled));
      }
    }
    this.listings = listings;
    this.justCopied = false;
    if (found.length === this.seen.size && found.every((each) => each === this.seen.get(each.path))) return this.files;
    const [seen, files] = [new Map<string, Sighting>(), new Map<string, FileEntry>()];
    for (const sighting of found) {
      seen.set(sighting.path, sighting);
      files.set(sighting.path, sighting.entry);
    }
    [this.seen, this.files] = [seen, files];
    return files;
  }

  /** Always reads the folder, but reuses last time's paths, which are costly to build and hash again. */
  private list(folder: string): Child[] {
    const known = this.listings.get(folder);
    return (attempt(() => readdirSync(`${this.root}/${folder}`)) ?? []).map((name, at) => {
      if (known?.[at]?.name === name) return known[at];
      const path = folder + name;
      return { name, path, absolute: `${this.root}/${path}`, skipped: name === '.git' || this.skip.has(path) };
    });
  }

  /** Runs for every file in every frame, so an unchanged file costs no new object or text. */
  private sight({ path, absolute }: Child, stat: Stats, settled: number): Sighting {
    const { size, mode, mtimeMs, ino, ctimeMs } = stat;
    const known = this.seen.get(path);
    const sameShape = known?.size === size && known.mode === mode && known.mtimeMs === mtimeMs;
    if (sameShape && known.ino === ino && known.ctimeMs === ctimeMs) return known;
    const entry = sameShape && this.justCopied ? known.entry : describe(absolute, stat);
    return { path, entry, size, mode, mtimeMs, ino, ctimeMs: ctimeMs < settled ? ctimeMs : undefined };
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
