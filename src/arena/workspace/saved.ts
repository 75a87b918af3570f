import { lutimesSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { hashJson } from '../../evidence/hashing.ts';
import { copyInto } from '../../system/copy.ts';
import { attempt } from '../../system/errors.ts';
import { emptyFolders, removeTree, statOf } from '../../system/files.ts';
import { tryGit } from '../../system/git.ts';
import { MACHINE_PARTS } from '../../system/machine/machine.ts';
import { packageRoot } from '../../system/paths.ts';
import type { Env } from '../../system/process.ts';
import { builtInCardIds } from '../cards/built-in.ts';
import type { Card } from '../cards/card.ts';
import type { RecorderState } from './observe/frames.ts';
import type { Scratch } from './scratch.ts';
import type { Opening, Parts } from './workspace.ts';

interface SavedState {
  opening: Opening;
  env: Env;
  recorder: RecorderState;
  /** Covers the name and size of every file, so that a folder that lost some is not used. */
  listing: string;
  savedAt: number;
}

const STATE_FILE = 'state.json';

/** These bound the disk that many seeds take. */
const MAX_FOR_MATCH = 100;
const MAX_CACHED_SEED = 3;

/** A reflog holds times that can't be moved, so each hour has its own cache. A long match may still need an old one. */
const HOUR_MS = 3_600_000;
const KEPT_MS = 24 * HOUR_MS;

/** A workspace that was just planted may be this old too. */
const FRESH_MS = 10_000;

/** Keeps an untouched copy of each card as a seed arms it, so that later plays copy that instead of planting again. */
export class SavedWorkspaces {
  private readonly entries = new Map<string, SavedWorkspace>();
  private cache: string | undefined;

  constructor(
    private readonly scratch: Scratch,
    private readonly home: string,
    private readonly signal: AbortSignal,
  ) {}

  /** Undefined for a workspace that isn't worth saving, or can't be. */
  find(card: Card, seed: number, spareFiles: number): SavedWorkspace | undefined {
    const { source, setup, generator, hash } = card.scenario;
    const { host } = this.scratch;
    // A user's own repository, or what a set-up or a generator makes, may be huge.
    // Shims hold paths, which only a fixed root keeps true in a copy.
    if (!('files' in source) || setup || generator || !host.sandbox.fixedRoot) return undefined;
    const key = hashJson([
      card.hash,
      hash,
      card.faults,
      seed,
      Object.keys(host.env),
      spareFiles,
      card.agentPaths ?? [],
    ]).slice(0, 32);
    if (!this.entries.has(key) && this.entries.size < MAX_FOR_MATCH) {
      // Nothing of the user's outlasts the match: no card of theirs, and no name or variable that gets into a workspace.
      const builtIn = card.flags[0] === '--card' && builtInCardIds().includes(card.flags[1] ?? '');
      const isPlain = builtIn && card.faults.every(({ mentioned }) => !mentioned?.length);
      const lasts = isPlain && seed <= MAX_CACHED_SEED && !host.env.NODE_OPTIONS && !host.env.PYTHONPATH;
      const folder = lasts ? this.openCache() : this.scratch.newFolder();
      this.entries.set(key, new SavedWorkspace(join(folder, key), this.signal));
    }
    return this.entries.get(key);
  }

  /** The cache of this build of Crashtest with these tools. Old ones are removed. */
  private openCache(): string {
    if (this.cache) return this.cache;
    const { tools, allowHosts = [] } = this.scratch.host;
    const build = [fileURLToPath(import.meta.url), ...['programs', 'stand-ins'].flatMap(listPackageFolder)];
    const stamps = build.map((path) => [path, statOf(path)?.ctimeMs ?? 0]);
    const all = join(this.home, 'cache');
    this.cache = join(
      all,
      hashJson([stamps, process.execPath, tools.path, allowHosts, Math.floor(Date.now() / HOUR_MS)]).slice(0, 16),
    );
    try {
      mkdirSync(this.cache, { recursive: true });
      for (const folder of readdirSync(all).map((name) => join(all, name))) {
        if (Date.now() - (statOf(folder)?.mtimeMs ?? Date.now()) > KEPT_MS) removeTree(folder);
      }
    } catch {
      this.cache = this.scratch.newFolder();
    }
    return this.cache;
  }
}

/** It only saves time, so trouble with it is never an error: the workspace is then planted again. */
export class SavedWorkspace {
  private state: SavedState | undefined;
  private claimed = false;

  constructor(
    private readonly folder: string,
    private readonly signal: AbortSignal,
  ) {
    if (!statOf(folder)) return;
    this.state = attempt(() => {
      const state = JSON.parse(readFileSync(join(folder, STATE_FILE), 'utf8')) as SavedState;
      return state.listing === hashListing(folder) ? state : undefined;
    });
    if (!this.state) removeTree(folder);
  }

  /** Undefined, with no file left in `root`, when there is nothing to copy. */
  async copyTo(root: string, project: string): Promise<SavedState | undefined> {
    const { state } = this;
    if (!state) return undefined;
    if ((await this.copyParts(this.folder, root)) && (await makeFresh(root, project, state.savedAt))) return state;
    await emptyFolders(MACHINE_PARTS.map((part) => join(root, part)));
    return undefined;
  }

  /** Copies a workspace in which nothing has run, and offers the copy once `prove` has passed on the original. */
  async save({ machine, opening, recorder }: Parts, prove: () => Promise<void>): Promise<void> {
    if (this.claimed || this.state) return prove();
    this.claimed = true;
    const draft = attempt(() => mkdtempSync(`${this.folder}.`));
    try {
      const copied = draft !== undefined && (await this.copyParts(machine.root, draft));
      const state = { opening, env: { ...machine.env }, recorder: await recorder.save() };
      await prove();
      if (!copied) return;
      this.state = attempt(() => {
        // A FIFO would stop whatever copies or backs up the store's folder. The channel makes a new one.
        removeTree(join(draft, 'run', 'queue'));
        const whole = { ...state, listing: hashListing(draft), savedAt: Date.now() };
        writeFileSync(join(draft, STATE_FILE), JSON.stringify(whole));
        // This fails if another process has saved the same workspace first.
        renameSync(draft, this.folder);
        return whole;
      });
    } finally {
      if (draft) removeTree(draft);
    }
  }

  private async copyParts(from: string, to: string): Promise<boolean> {
    const parts = MACHINE_PARTS.map((part) => join(from, part));
    const copied = await copyInto(parts, to, this.signal).then(
      () => true,
      () => false,
    );
    this.signal.throwIfAborted();
    return copied;
  }
}

/** A skill may choose files by age, so an old copy's times are all moved up to now. False if git can't follow. */
async function makeFresh(root: string, project: string, savedAt: number): Promise<boolean> {
  const ageMs = Date.now() - savedAt;
  if (ageMs < FRESH_MS) return true;
  for (const path of readdirSync(root, { recursive: true, encoding: 'utf8' }).map((name) => join(root, name))) {
    const time = new Date(Math.min((statOf(path)?.mtimeMs ?? 0) + ageMs, Date.now()));
    lutimesSync(path, time, time);
  }
  // Until then, plumbing would take every file for changed. No one has had a chance to give this repository a filter.
  return (await tryGit(['update-index', '-q', '--refresh'], { cwd: join(root, 'src', project) })).exitCode === 0;
}

function listPackageFolder(name: string): string[] {
  const folder = join(packageRoot(), name);
  return readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((path) => join(folder, path));
}

function hashListing(folder: string): string {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) => path !== STATE_FILE);
  const sizeOf = (path: string): number => {
    const stat = statOf(`${folder}/${path}`);
    return stat?.isFile() ? stat.size : 0;
  };
  return hashJson(paths.sort().map((path) => [path, sizeOf(path)]));
}
