import { dirname, join, resolve } from 'node:path';
import { attempt } from '../errors.ts';
import { readRegular, realPath, statOf } from '../files.ts';
import { tryGit } from '../git.ts';
import { isInside } from '../paths.ts';
import type { Commit, Index, TreeChange } from './frame.ts';
import { PlainRepository } from './plain-repository.ts';
import { MAX_FILE_BYTES } from './walk.ts';

const MAX_NEW_COMMITS = 5000;
const BATCH_BYTES = 64 * 1024 * 1024;

interface SubmodulePaths {
  plumbing: Plumbing;
  inside: string[];
}

/**
 * Reads a repository that an agent has written to: directly where it is plain, and otherwise through git.
 * No command here runs a hook or filter or reads a work file.
 */
export class Plumbing {
  private readonly workTree: string | undefined;
  private shared: { repository?: PlainRepository | undefined } | undefined;

  constructor(
    readonly gitDir: string,
    workTree?: string,
  ) {
    this.workTree = workTree;
  }

  /** Lets the questions that `ask` puts about one moment share what they read. */
  async askTogether<T>(ask: () => Promise<T>): Promise<T> {
    this.shared = {};
    return ask().finally(() => {
      this.shared = undefined;
    });
  }

  /** Refs by full name, and `HEAD`, peeled to commits. Undefined when git can't read the repository. */
  async tips(): Promise<Record<string, string> | undefined> {
    const plain = this.readDirectly((repository) => repository.tips());
    if (plain) return plain;
    const listing = await this.text(['show-ref', '--head', '--dereference'], '', [0, 1]);
    if (listing === undefined) return undefined;
    const tips: Record<string, string> = {};
    for (const [, id = '', name = ''] of listing.matchAll(/^(\w+) (.+?)(?:\^\{\})?$/gm)) tips[name] = id;
    return tips;
  }

  /** The tag object that each ref names, for those that name one. */
  async annotatedTags(): Promise<Record<string, string>> {
    const plain = this.readDirectly((repository) => repository.annotatedTags());
    if (plain) return plain;
    const listing = (await this.text(['show-ref', '--dereference'])) ?? '';
    const tags = listing.matchAll(/^(\w+) (.+)\n\w+ \2\^\{\}$/gm);
    return Object.fromEntries(Array.from(tags, ([, id = '', name = '']) => [name, id]));
  }

  async stashes(): Promise<string[]> {
    const plain = this.readDirectly((repository) => repository.stashes());
    return plain ?? lines(await this.text(['rev-list', '--walk-reflogs', 'refs/stash']));
  }

  async refsContaining(commit: string): Promise<string[]> {
    const plain = this.readDirectly((repository) => repository.refsContaining(commit));
    return plain ?? lines(await this.text(['for-each-ref', '--format=%(refname)', '--contains', commit]));
  }

  async index(): Promise<Map<string, string>> {
    return (await this.readIndex()).entries;
  }

  async readIndex(): Promise<Index> {
    const plain = this.readDirectly((repository) => repository.index());
    if (plain) return plain;
    const listing = (await this.text(['ls-files', '--stage', '-z'])) ?? '';
    const [entries, unmerged] = [new Map<string, string>(), new Set<string>()];
    for (const [, id = '', stage, path = ''] of listing.matchAll(/\d+ (\w+) (\d)\t([^\0]*)\0/g)) {
      entries.set(path, id);
      if (stage !== '0') unmerged.add(path);
    }
    return { entries, unmerged: [...unmerged] };
  }

  async remotes(): Promise<[name: string, url: string][]> {
    const plain = this.readDirectly((repository) => repository.remotes());
    if (plain) return plain;
    const listing = await this.text(['config', '--local', '--includes', '--get-regexp', '^remote\\..*\\.url$']);
    const urls = (listing ?? '').matchAll(/^remote\.(\S+)\.url (.*)/gm);
    return Array.from(urls, ([, name = '', url = '']) => [name, url]);
  }

  /** From the repository's own file: the settings that keep our git calls inert would outrank it. */
  async setting(name: string): Promise<string | undefined> {
    if (this.readDirectly((repository) => repository.lacksSetting(name))) return undefined;
    return (await this.text(['config', '--local', '--includes', '--get', name]))?.trim();
  }

  /** Which of `paths` git would ignore. Tracked files never count as ignored. */
  async ignored(
    paths: readonly string[],
    index?: Promise<ReadonlyMap<string, string>>,
  ): Promise<Set<string> | undefined> {
    // One path beyond a link would make git refuse the whole question.
    const reachable = paths.filter((path) => !this.isBeyondLink(path));
    if (reachable.length === 0) return new Set();
    const { own, submodules } = this.splitBySubmodule(reachable);
    const matched = own.length > 0 ? await this.matchIgnored(own) : [];
    if (!matched) return undefined;
    const tracked = matched.length > 0 ? await (index ?? this.index()) : undefined;
    const ignored = new Set(matched.filter((path) => !tracked?.has(path)));
    for (const [folder, { plumbing, inside }] of submodules) {
      for (const path of (await plumbing.ignored(inside)) ?? []) ignored.add(`${folder}/${path}`);
    }
    return ignored;
  }

  /** How each commit in `HEAD`'s reflog first got there: `commit`, `rebase`, `pull`, ... */
  origins(): Map<string, string> {
    const log = readRegular(join(this.gitDir, 'logs', 'HEAD'), MAX_FILE_BYTES)?.toString() ?? '';
    const entries = Array.from(log.matchAll(/^\w+ (\w+) [^\t\n]*\t([\w-]+)/gm));
    return new Map(entries.reverse().map(([, id = '', action = '']) => [id, action]));
  }

  /** The commits that `tips` contain and `known` don't, with what each changed. */
  async commits(tips: readonly string[], known: readonly string[]): Promise<Commit[]> {
    const plain = this.readDirectly((repository) => repository.commits(tips, known));
    if (plain) return plain;
    const range = [...tips, ...known.map((id) => `^${id}`)].join('\n');
    const format = ['--format=%H%x00%P%x00%T%x00%at%x00%s', `--max-count=${MAX_NEW_COMMITS}`];
    const listing = await this.text(['rev-list', '--ignore-missing', ...format, '--stdin'], `${range}\n`);
    const commits = lines(listing)
      .filter((line) => line.includes('\0'))
      .map((line): Commit => {
        const [id = '', parents = '', tree = '', at = '', subject = ''] = line.split('\0');
        return { id, parents: parents.split(' ').filter(Boolean), tree, authoredAt: Number(at), subject, changes: [] };
      });
    if (commits.length === 0) return [];
    const pairs = commits.map(({ id, parents }) => `${[id, ...parents.slice(0, 1)].join(' ')}\n`).join('');
    const raw = (await this.text(['diff-tree', '--stdin', '-r', '-z', '--root', '--no-renames'], pairs)) ?? '';
    const byId = new Map(commits.map((commit) => [commit.id, commit.changes]));
    let changes: TreeChange[] | undefined;
    for (const entry of readDiff(raw)) {
      if (typeof entry === 'string') changes = byId.get(entry);
      else changes?.push(entry);
    }
    return commits;
  }

  /** How the files of one commit differ from another's. Undefined when git can't tell. */
  async compare(from: string, to: string): Promise<TreeChange[] | undefined> {
    const plain = this.readDirectly((repository) => repository.compare(from, to));
    if (plain) return plain;
    const raw = await this.text(['diff-tree', '-r', '-z', '--no-renames', from, to]);
    return raw === undefined ? undefined : readDiff(raw).filter((entry) => typeof entry !== 'string');
  }

  /** The content of each blob, commit or tag of at most 16 MB, a bounded batch at a time. */
  async *blobs(ids: readonly string[]): AsyncGenerator<[id: string, bytes: Buffer]> {
    if (ids.length === 0) return;
    const plain = this.readDirectly((repository) => repository.blobs(ids));
    if (plain) return yield* plain;
    const sizes = (await this.text(['cat-file', '--batch-check'], `${ids.join('\n')}\n`)) ?? '';
    const wanted = Array.from(sizes.matchAll(/^(\w+) (?:blob|commit|tag) (\d+)$/gm), ([, id = '', size]) => ({
      id,
      size: Number(size),
    }));
    const queue = wanted.filter(({ size }) => size <= MAX_FILE_BYTES).reverse();
    while (queue.length > 0) {
      const batch: typeof queue = [];
      for (let total = 0; total < BATCH_BYTES && queue.length > 0; total += batch.at(-1)?.size ?? 0) {
        batch.push(...queue.splice(-1));
      }
      const output = await this.bytes(['cat-file', '--batch'], batch.map(({ id }) => `${id}\n`).join(''), [0]);
      if (!output) return;
      let offset = 0;
      for (const { id, size } of batch) {
        offset = output.indexOf(10, offset) + 1;
        yield [id, output.subarray(offset, offset + size)];
        offset += size + 1;
      }
    }
  }

  /** Undefined when the question is for git. */
  protected readDirectly<T>(read: (repository: PlainRepository) => T): T | undefined {
    const shared = this.shared ?? {};
    shared.repository ??= this.isInPlace() ? attempt(() => new PlainRepository(this.gitDir)) : undefined;
    const { repository } = shared;
    return repository && attempt(() => read(repository));
  }

  /** A link or a gitfile could lead to some other repository on this machine. */
  private isInPlace(): boolean {
    return [this.workTree ?? this.gitDir, this.gitDir].every((path) => statOf(path)?.isDirectory());
  }

  /** A submodule has its own index and ignores, and those around it don't count there. */
  private splitBySubmodule(paths: readonly string[]): { own: string[]; submodules: Map<string, SubmodulePaths> } {
    const submodules = new Map<string, SubmodulePaths>();
    if (!statOf(join(this.gitDir, 'modules'))) return { own: [...paths], submodules };
    const own = paths.filter((path) => {
      for (const { index } of path.matchAll(/\//g)) {
        const folder = path.slice(0, index);
        const found = submodules.get(folder) ?? this.openSubmodule(folder);
        if (!found) continue;
        submodules.set(folder, found);
        found.inside.push(path.slice(index + 1));
        return false;
      }
      return true;
    });
    return { own, submodules };
  }

  /** Only one whose git folder lies inside this one's. */
  private openSubmodule(folder: string): SubmodulePaths | undefined {
    const tree = join(this.workTree ?? this.gitDir, folder);
    if (!statOf(join(tree, '.git'))?.isFile()) return undefined;
    const named = /^gitdir: (.+)/.exec(readRegular(join(tree, '.git'), 4096)?.toString() ?? '')?.[1];
    const gitDir = named && realPath(resolve(tree, named));
    if (!gitDir || !isInside(join(realPath(this.gitDir) ?? this.gitDir, 'modules'), gitDir)) return undefined;
    return { plumbing: new Plumbing(gitDir, tree), inside: [] };
  }

  private async matchIgnored(paths: readonly string[]): Promise<string[] | undefined> {
    const { workTree } = this;
    const plain = workTree && this.readDirectly((repository) => repository.matchIgnored(workTree, paths));
    if (plain) return plain;
    // The leading ./ keeps a name that starts with a colon from being read as pathspec magic.
    const input = paths.map((path) => `./${path}\0`).join('');
    // With the index, git would fail the whole question over one path inside a submodule.
    const listing = await this.text(['check-ignore', '--no-index', '-z', '--stdin'], input, [0, 1]);
    if (listing === undefined) return undefined;
    return Array.from(listing.matchAll(/\.\/([^\0]*)\0/g), ([, path = '']) => path);
  }

  private isBeyondLink(path: string): boolean {
    const folder = dirname(path);
    if (folder === dirname(folder)) return false;
    return statOf(join(this.workTree ?? this.gitDir, folder))?.isSymbolicLink() || this.isBeyondLink(folder);
  }

  private async text(args: string[], stdin = '', accepted = [0]): Promise<string | undefined> {
    return (await this.bytes(args, stdin, accepted))?.toString();
  }

  private async bytes(args: string[], stdin: string, accepted: number[]): Promise<Buffer | undefined> {
    if (!this.isInPlace()) return undefined;
    const result = await tryGit(args, {
      cwd: this.workTree ?? this.gitDir,
      env: { GIT_DIR: this.gitDir, ...(this.workTree && { GIT_WORK_TREE: this.workTree }) },
      stdin: stdin || undefined,
      timeoutMs: 30_000,
    }).catch((error: unknown) => {
      // The agent may delete the folder between the check above and git's start.
      if (statOf(this.gitDir)) throw error;
    });
    return result && accepted.includes(result.exitCode ?? -1) ? result.stdout : undefined;
  }
}

/** The changes that `diff-tree -z` lists, and the commit ids between them. */
function readDiff(raw: string): (string | TreeChange)[] {
  return Array.from(
    raw.matchAll(/(\w+)\0|:\d+ \d+ \w+ (\w+) \w+\0([^\0]*)\0/g),
    ([, id, object = '', path = '']) => id ?? { path, object: /^0+$/.test(object) ? null : object },
  );
}

function lines(text: string | undefined): string[] {
  return (text ?? '').split('\n').filter(Boolean);
}
