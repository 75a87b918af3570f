import { type BigIntStats, lstatSync, readdirSync, readlinkSync } from 'node:fs';
import { readRegular, statOf } from '../files.ts';
import { sha256 } from '../sha256.ts';
import type { FileEntry } from './frame.ts';

/** A larger file is known by its first 16 MB and its size. */
export const MAX_FILE_BYTES = 16 * 1024 * 1024;

/** File times tick coarsely, so a file this fresh could change again with no visible sign. */
const SETTLE_MS = 20;

interface Sighting {
  entry: FileEntry;
  /** Size, mode and modification time: what a copy keeps. */
  shape: string;
  /** Inode and change time, once they can be trusted. */
  identity: string | undefined;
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
    const settled = BigInt(Date.now() - SETTLE_MS);
    const folders = statOf(this.root)?.isDirectory() ? [''] : [];
    for (let folder = folders.pop(); folder !== undefined; folder = folders.pop()) {
      for (const name of attempt(() => readdirSync(`${this.root}/${folder}`)) ?? []) {
        const path = folder + name;
        if (name === '.git' || this.skip.has(path)) continue;
        const stat = attempt(() => lstatSync(`${this.root}/${path}`, { bigint: true }));
        if (stat?.isDirectory()) folders.push(`${path}/`);
        else if (stat) seen.set(path, this.sight(path, stat, settled));
      }
    }
    this.seen = seen;
    this.justCopied = false;
    return new Map(Array.from(seen, ([path, { entry }]) => [path, entry]));
  }

  private sight(path: string, stat: BigIntStats, settled: bigint): Sighting {
    const shape = `${stat.size} ${stat.mode} ${stat.mtimeNs}`;
    const identity = `${stat.ino} ${stat.ctimeNs}`;
    const known = this.seen.get(path);
    const same = known?.shape === shape && (this.justCopied || known.identity === identity);
    const entry = same ? known.entry : describe(`${this.root}/${path}`, stat);
    return { entry, shape, identity: stat.ctimeMs < settled ? identity : undefined };
  }
}

function describe(path: string, stat: BigIntStats): FileEntry {
  if (stat.isSymbolicLink()) return { kind: 'link', hash: sha256(attempt(() => readlinkSync(path)) ?? '') };
  const bytes = stat.isFile() ? readRegular(path, MAX_FILE_BYTES) : undefined;
  if (!bytes) return { kind: 'other', hash: sha256('') };
  const hash = stat.size > MAX_FILE_BYTES ? sha256(`${sha256(bytes)} ${stat.size}`) : sha256(bytes);
  return { kind: stat.mode & 0o100n ? 'executable' : 'file', hash };
}

/** Files vanish and turn unreadable under a running agent; the next frame shows how it ended. */
function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
