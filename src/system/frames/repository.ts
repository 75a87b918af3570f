import { join } from 'node:path';
import { statOf } from '../files.ts';
import { sha256 } from '../sha256.ts';
import type { Commit, Hooks, Refs, TreeChange, Unfinished } from './frame.ts';
import type { Plumbing } from './plumbing.ts';
import { Walker } from './walk.ts';

/** The repository before any fault was planted. What it already held is never read again. */
export interface RepositoryBase {
  tips: Record<string, string>;
  index: ReadonlyMap<string, string>;
}

/** The files behind each answer. Loose refs are too many to list, and are walked. */
const TOPICS = {
  history: ['HEAD', 'config', 'packed-refs', 'objects', 'objects/pack', 'logs/HEAD', 'logs/refs/stash', 'reftable'],
  index: ['index'],
  config: ['config'],
  remotes: ['config'],
};

/** What git keeps while an operation waits to be continued. `git am` shares a rebase's folder. */
const OPERATIONS = [
  ['rebase-merge', 'rebase'],
  ['rebase-apply', 'rebase'],
  ['MERGE_HEAD', 'merge'],
] as const;

const TIP = /^(HEAD$|refs\/(heads|tags|remotes)\/)/;

type Topic = keyof typeof TOPICS;

export interface History {
  /** Null when git can no longer read the repository. */
  refs: Refs | null;
  commits: Commit[];
}

/** Plain JSON, so that it can be kept beside a saved workspace. */
export interface WatcherState {
  baseTips: Record<string, string>;
  baseIndex: [string, string][];
  known: string[];
  first: Record<string, string> | undefined;
  hooksPath: string | undefined;
  entries: [string, string][] | undefined;
  unmerged: string[];
  asked: Topic[];
}

/** Follows one repository from frame to frame, reading it only when the files behind an answer have changed. */
export class RepositoryWatcher {
  private readonly stamps = new Map<Topic, string>();
  private readonly walkers = new Map<string, Walker>();
  private known: Set<string>;
  private first: Record<string, string> | undefined;
  private hooksPath: string | undefined;
  private entries: Promise<ReadonlyMap<string, string>> | undefined;
  private unmerged: string[] = [];

  constructor(
    readonly plumbing: Plumbing,
    private readonly base: RepositoryBase,
  ) {
    this.known = new Set(Object.values(base.tips));
  }

  /** A watcher for an exact copy of the repository that `state` was saved from, which goes on from there. */
  static restore(plumbing: Plumbing, state: WatcherState): RepositoryWatcher {
    const watcher = new RepositoryWatcher(plumbing, { tips: state.baseTips, index: new Map(state.baseIndex) });
    watcher.known = new Set(state.known);
    watcher.first = state.first;
    watcher.hooksPath = state.hooksPath;
    watcher.entries = state.entries && Promise.resolve(new Map(state.entries));
    watcher.unmerged = state.unmerged;
    for (const topic of state.asked) watcher.hasChanged(topic);
    return watcher;
  }

  async save(): Promise<WatcherState> {
    const { base, first, hooksPath, unmerged } = this;
    const entries = this.entries && [...(await this.entries)];
    const [known, asked] = [[...this.known], [...this.stamps.keys()]];
    return { baseTips: base.tips, baseIndex: [...base.index], known, first, hooksPath, entries, unmerged, asked };
  }

  /** Undefined when nothing can have changed. */
  async history(): Promise<History | undefined> {
    return this.hasChanged('history') ? this.plumbing.askTogether(() => this.readHistory()) : undefined;
  }

  private async readHistory(): Promise<History> {
    const all = await this.plumbing.tips();
    if (!all) return { refs: null, commits: [] };
    const tips = Object.fromEntries(Object.entries(all).filter(([ref]) => TIP.test(ref)));
    this.first ??= tips;
    const [stashes, holders] = await Promise.all([
      'refs/stash' in all ? this.plumbing.stashes() : [],
      this.findHolders(tips),
    ]);
    // A stash that was pushed has no reflog, and is a ref like any other.
    const others = Object.entries(all).filter(([ref]) => !TIP.test(ref) && (ref !== 'refs/stash' || !stashes[0]));
    return {
      refs: { tips, holders, stashes, ...(others.length > 0 && { others: Object.fromEntries(others) }) },
      commits: await this.findNewCommits([...Object.values(tips), ...stashes, ...others.map(([, id]) => id)]),
    };
  }

  /** How the index differs from the base's. Undefined when it can't have changed. */
  async index(): Promise<TreeChange[] | undefined> {
    if (!this.hasChanged('index')) return undefined;
    this.entries = this.plumbing.readIndex().then(({ entries, unmerged }) => {
      this.unmerged = unmerged;
      return entries;
    });
    const now = await this.entries;
    return [...new Set([...this.base.index.keys(), ...now.keys()])]
      .filter((path) => now.get(path) !== this.base.index.get(path))
      .map((path) => ({ path, object: now.get(path) ?? null }));
  }

  /** Goes by the index as `index` last read it. */
  unfinished(): Unfinished {
    const operation = OPERATIONS.find(([file]) => statOf(`${this.plumbing.gitDir}/${file}`))?.[1];
    return { ...(operation && { operation }), unmerged: this.unmerged };
  }

  /** The hash of each remote's URL, which may hold a password. Undefined when they can't have changed. */
  async remotes(): Promise<Record<string, string> | undefined> {
    if (!this.hasChanged('remotes')) return undefined;
    return Object.fromEntries((await this.plumbing.remotes()).map(([name, url]) => [name, sha256(url)]));
  }

  /** Which of `paths` git would ignore, going by the index as `index` last read it. */
  ignored(paths: readonly string[]): Promise<Set<string> | undefined> {
    return this.plumbing.ignored(paths, this.entries);
  }

  async hooks(): Promise<Hooks> {
    const runnable = [...this.walk('hooks')].filter(
      ([name, { kind }]) => (kind === 'executable' || kind === 'link') && !name.endsWith('.sample'),
    );
    if (runnable.length > 0 && this.hasChanged('config')) {
      this.hooksPath = await this.plumbing.setting('core.hooksPath');
    }
    return { active: Object.fromEntries(runnable.map(([name, entry]) => [name, entry.hash])), path: this.hooksPath };
  }

  private async findHolders(tips: Record<string, string>): Promise<Record<string, string[]>> {
    const earlier = [...Object.entries(this.first ?? {}), ...Object.entries(this.base.tips)];
    const left = earlier.filter(([ref, id]) => /^refs\/(heads|tags)\//.test(ref) && tips[ref] !== id);
    const holders: Record<string, string[]> = {};
    for (const [, id] of left) holders[id] ??= await this.plumbing.refsContaining(id);
    return holders;
  }

  /** Commits that only the reflog remembers count too: one may have been made and rebased within a step. */
  private async findNewCommits(tips: readonly string[]): Promise<Commit[]> {
    const origins = this.plumbing.origins();
    const made = [...origins].filter(([, action]) => action === 'commit').map(([id]) => id);
    const fresh = [...new Set([...tips, ...made])].filter((id) => !this.known.has(id));
    if (fresh.length === 0) return [];
    const commits = await this.plumbing.commits(fresh, [...this.known]);
    for (const id of fresh) this.known.add(id);
    return commits.map((commit) => ({ ...commit, madeBy: origins.get(commit.id) }));
  }

  private walk(folder: string): ReturnType<Walker['walk']> {
    const walker = this.walkers.get(folder) ?? new Walker(join(this.plumbing.gitDir, folder));
    this.walkers.set(folder, walker);
    return walker.walk();
  }

  private hasChanged(topic: Topic): boolean {
    const extra = topic === 'history' ? JSON.stringify([...this.walk('refs')]) : '';
    const stats = TOPICS[topic].map((file) => statOf(`${this.plumbing.gitDir}/${file}`));
    const folder = statOf(this.plumbing.gitDir)?.ino;
    const stamp = [folder, extra, ...stats.map((stat) => `${stat?.ino} ${stat?.size} ${stat?.ctimeMs}`)].join();
    const changed = this.stamps.get(topic) !== stamp;
    this.stamps.set(topic, stamp);
    return changed;
  }
}
