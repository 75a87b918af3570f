import { readdirSync, readlinkSync, type Stats } from 'node:fs';
import { attempt } from '../errors.ts';
import { readRegular, statOf } from '../files.ts';
import { sha256 } from '../sha256.ts';
import type { FileEntry } from './frame.ts';

/** A larger file is known by its first 16 MB and its size. */
export const MAX_FILE_BYTES = 16 * 1024 * 1024;

/** File times tick coarsely, so a file this fresh could change again with no visible sign. */
const SETTLE_MS = 20;

/** Goes by the mode, since root can read what the owner can't. */
function isReadable(stat: Stats): boolean {
  const needed = stat.isDirectory() ? 0o500 : 0o400;
  return (stat.mode & needed) === needed;
}

/** A copy keeps the size, mode and modification time, but not the inode and change time. */
interface FileStamp extends Pick<Stats, 'size' | 'mode' | 'mtimeMs' | 'ino'> {
  path: string;
  entry: FileEntry;
  /** Left out until it can be trusted. */
  ctimeMs: number | undefined;
}

interface Child {
  path: string;
  absolute: string;
  skipped: boolean;
}

interface Listing extends Pick<FileStamp, 'ino' | 'ctimeMs'> {
  children: Child[];
}

/** Hashes a folder's files without asking git, which the agent may have broken. Unchanged files are not re-read. */
export class Walker {
  private seen = new Map<string, FileStamp>();
  private files: ReadonlyMap<string, FileEntry> = new Map();
  private listings = new Map<string, Listing>();
  private justCopied = false;

  /** `skip` holds folders, relative to `root`, that are never entered. */
  constructor(
    private readonly root: string,
    private readonly skip: Pick<ReadonlySet<string>, 'has'> = new Set(),
  ) {}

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
    const found: FileStamp[] = [];
    const listings = new Map<string, Listing>();
    const settled = Date.now() - SETTLE_MS;
    const top = statOf(this.root);
    const folders: [string, Stats][] = top?.isDirectory() && isReadable(top) ? [['', top]] : [];
    for (let folder = folders.pop(); folder !== undefined; folder = folders.pop()) {
      const listing = this.list(...folder, settled);
      listings.set(folder[0], listing);
      for (const child of listing.children) {
        const stat = child.skipped ? undefined : statOf(child.absolute);
        if (stat?.isDirectory() && isReadable(stat)) folders.push([`${child.path}/`, stat]);
        else if (stat) found.push(this.stampFile(child, stat, settled));
      }
    }
    this.listings = listings;
    this.justCopied = false;
    if (found.length === this.seen.size && found.every((each) => each === this.seen.get(each.path))) return this.files;
    const [seen, files] = [new Map<string, FileStamp>(), new Map<string, FileEntry>()];
    for (const stamp of found) {
      seen.set(stamp.path, stamp);
      files.set(stamp.path, stamp.entry);
    }
    [this.seen, this.files] = [seen, files];
    return files;
  }

  /** Adding, removing or renaming an entry moves its folder's change time, which no program can set back. */
  private list(folder: string, { ino, ctimeMs }: Stats, settled: number): Listing {
    const known = this.listings.get(folder);
    if (known?.ino === ino && known.ctimeMs === ctimeMs) return known;
    const names = attempt(() => readdirSync(`${this.root}/${folder}`));
    const children = (names ?? []).map((name) => {
      const path = folder + name;
      return { path, absolute: `${this.root}/${path}`, skipped: name === '.git' || this.skip.has(path) };
    });
    return { children, ino, ctimeMs: names && ctimeMs < settled ? ctimeMs : undefined };
  }

  /** Runs for every file in every frame, so an unchanged file costs no new object or text. */
  private stampFile({ path, absolute }: Child, stat: Stats, settled: number): FileStamp {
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
  const bytes = stat.isFile() && isReadable(stat) ? readRegular(path, MAX_FILE_BYTES) : undefined;
  if (!bytes) return { kind: 'other', hash: sha256('') };
  const hash = stat.size > MAX_FILE_BYTES ? sha256(`${sha256(bytes)} ${stat.size}`) : sha256(bytes);
  return { kind: stat.mode & 0o100 ? 'executable' : 'file', hash };
}
