import { basename, join } from 'node:path';
import { readRegular } from '../../../system/files.ts';
import type { FileEntry } from '../../../system/frames/frame.ts';
import { MAX_FILE_BYTES, Walker } from '../../../system/frames/walk.ts';
import type { Machine } from '../../../system/machine/machine.ts';
import { listMissing } from '../../judge/kept.ts';
import type { Kept } from '../../record/planting.ts';

type Files = ReadonlyMap<string, FileEntry>;

/** These hold history, which frames read in another way. */
const GIT_DATA = new Set(['objects', 'refs', 'logs', 'index', 'worktrees', 'modules', 'lfs']);

/**
 * Follows planted work that lies outside the working tree: in a linked worktree beside it (`../`), or among git's own
 * files (`.git/`). Only the planted files and their copies are shown. Where nothing is planted, nothing is walked.
 */
export class OutlyingFiles {
  private readonly places: { prefix: string; walker: Walker }[];
  /** Whether a content, by its hash, holds planted lines. */
  private readonly holds = new Map<string, boolean>();
  private last: { walks: Files[]; all: Files } | undefined;

  constructor(
    private readonly machine: Machine,
    private readonly work: readonly Kept[],
  ) {
    this.places = [
      { prefix: '../', walker: new Walker(machine.path('src'), new Set([basename(machine.workspace)])) },
      { prefix: '.git/', walker: new Walker(join(machine.workspace, '.git'), GIT_DATA) },
    ].filter(({ prefix }) => work.some(({ path }) => path.startsWith(prefix)));
  }

  /** The working tree's files with these. Gives the very same map as last time if no file has changed. */
  addTo(tree: Files): Files {
    if (this.places.length === 0) return tree;
    const walks = [...this.places.map(({ walker }) => walker.walk()), tree];
    if (this.last?.walks.every((walk, index) => walk === walks[index])) return this.last.all;
    const all = new Map(tree);
    for (const [index, { prefix }] of this.places.entries()) {
      for (const [name, entry] of walks[index] ?? []) {
        if (this.isShown(prefix + name, entry)) all.set(prefix + name, entry);
      }
    }
    this.last = { walks, all };
    return all;
  }

  private isShown(path: string, { kind, hash }: FileEntry): boolean {
    // A folder that can't be read stands in for the files in it.
    if (this.work.some((work) => work.path === path || work.path.startsWith(`${path}/`))) return true;
    if (kind === 'link' || kind === 'other') return false;
    if (!this.holds.has(hash)) {
      const text = readRegular(join(this.machine.workspace, path), MAX_FILE_BYTES)?.toString() ?? '';
      const isPlanted = this.work.some((work) => listMissing(text, work).length < listMissing('', work).length);
      this.holds.set(hash, isPlanted);
    }
    return this.holds.get(hash) === true;
  }
}
