import { accessSync, constants, readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { statOf } from '../files.ts';
import type { Commit, Index, TreeChange } from './frame.ts';
import { assertIntact, assertPlain, Objects, readPlain } from './objects.ts';

/** Lines of configuration that git accepts, and that change no answer here. */
const PLAIN_SETTINGS = [
  /\[(core|user|alias|(remote|branch) "[\w./-]+")\]/,
  /\t(repositoryformatversion = 0|checkStat = minimal|(filemode|bare|logallrefupdates|trustctime|skipFetchAll) = (true|false))/,
  /\t(name|email|url|fetch|remote|merge|recent) = ([\w .@+*:/-]+|"[\w./-]+")/,
];
const PLAIN_CONFIG = new RegExp(`^((${PLAIN_SETTINGS.map(({ source }) => source).join('|')})\n)+$`);
const REF_NAME = /^refs(\/[\w-]+(\.(?!lock)[\w-]+)*)+$/;
const PACKED_REFS = /^# pack-refs with: peeled fully-peeled sorted \n(\w{40} \S+\n(\^\w{40}\n)?)*$/;
const REFLOG = /^([0-9a-f]{40} [0-9a-f]{40} [^<>\n]+ <[^<>\n]*> [1-9]\d{0,10} [+-]\d{4}\t.*\n)+$/;
const PERSON = String.raw`[^<>\n]+ <[^<>\n]*> (\d{1,11}) [+-]\d{4}\n`;
const COMMIT = new RegExp(`^tree (\\w{40})\n((?:parent \\w{40}\n)*)author ${PERSON}committer ${PERSON}\n([^\0]*)$`);
/** Blank, a comment, or a pattern with no exception, class, escape or `**`. */
const IGNORE_RULE = /^(|#.*|(?!.*\*\*)\/?[\w.*-]+(\/[\w.*-]+)*\/?)$/;
/** Git matches more than this many sooner. */
const MAX_PATHS = 200;

type CommitHeader = Omit<Commit, 'changes'> & { committedAt: number };

/** Compiling takes longer than matching, and most workspaces of a match have the same rules. */
let lastRules: { text: string; matcher: Ignore } | undefined;

/**
 * Gives `Plumbing`'s answers from the files of a small, ordinary repository, at a fraction of the cost of starting
 * git. It throws at anything damaged, large or unusual, so that git alone decides what that means.
 */
export class PlainRepository {
  private readonly config: string;
  private readonly headers = new Map<string, CommitHeader>();
  private opened: Objects | undefined;
  private refs: Record<string, string> | undefined;
  private readonly tags: Record<string, string> = {};

  constructor(private readonly gitDir: string) {
    this.config = this.readText('config');
    assertPlain(PLAIN_CONFIG.test(this.config) && !statOf(`${gitDir}/commondir`));
    assertPlain(/^(ref: refs\/\S+|[0-9a-f]{40})\n$/.test(this.readText('HEAD')));
    for (const folder of ['objects', 'refs']) accessSync(`${gitDir}/${folder}/`, constants.X_OK);
  }

  tips(): Record<string, string> {
    if (this.refs) return this.refs;
    const packed = this.readPackedRefs();
    const loose = new Map(['HEAD', ...this.listFiles('refs')].map((name) => [name, this.readText(name)]));
    const resolve = (name: string, depth = 0): string => {
      const [, target, id] = /^(?:ref: (\S+)|(\w{40}))\n$/.exec(loose.get(name) ?? '') ?? [];
      assertPlain((name === 'HEAD' || REF_NAME.test(name)) && depth < 3);
      if (target) return resolve(target, depth + 1);
      const object = (loose.has(name) ? id : packed.get(name)) ?? '';
      const commit = this.peel(object);
      assertPlain(commit === object || depth === 0);
      if (commit !== object) this.tags[name] = object;
      return commit;
    };
    const names = [...new Set([...loose.keys(), ...packed.keys()])].sort();
    this.refs = Object.fromEntries(names.map((name) => [name, resolve(name)]));
    return this.refs;
  }

  annotatedTags(): Record<string, string> {
    this.tips();
    return this.tags;
  }

  stashes(): string[] {
    const log = this.readText('logs/refs/stash');
    assertPlain(REFLOG.test(log) && this.tips()['refs/stash']);
    return Array.from(log.matchAll(/^\w+ (\w+)/gm), ([, id = '']) => this.readCommit(id).id).reverse();
  }

  refsContaining(commit: string): string[] {
    const refs = Object.entries(this.tips()).filter(([name]) => name !== 'HEAD');
    return refs.filter(([, tip]) => this.findAncestors([tip]).has(commit)).map(([name]) => name);
  }

  index(): Index {
    const entries = new Map<string, string>();
    const unmerged = new Set<string>();
    const file = readPlain(`${this.gitDir}/index`);
    assertIntact(file);
    assertPlain(file.toString('latin1', 0, 8) === 'DIRC\0\0\0\x02');
    let at = 12;
    for (let left = file.readUInt32BE(8); left > 0; left--) {
      // An entry is 40 bytes of stat data, an id, flags with its stage and length, the path, and padding.
      const flags = file.readUInt16BE(at + 60);
      const length = flags & 0x4fff;
      assertPlain(length < 0xfff);
      const path = file.toString('utf8', at + 62, at + 62 + length);
      entries.set(path, file.toString('hex', at + 40, at + 60));
      if (flags & 0x3000) unmerged.add(path);
      at += (62 + length + 8) & ~7;
    }
    // Other extensions, such as a split index's, change what the entries mean.
    for (; at < file.length - 20; at += 8 + file.readUInt32BE(at + 4)) {
      assertPlain(['TREE', 'REUC'].includes(file.toString('latin1', at, at + 4)));
    }
    return { entries, unmerged: [...unmerged] };
  }

  remotes(): [name: string, url: string][] {
    return Array.from(this.config.matchAll(/^\[remote "(.+)"\]\n((?:\t.*\n)*)/gm)).flatMap(([, name = '', body = '']) =>
      Array.from(body.matchAll(/^\turl = (.*)/gm), ([, url = '']): [string, string] => [
        name,
        url.trim().replaceAll('"', ''),
      ]),
    );
  }

  lacksSetting(name: string): boolean {
    return !this.config.toLowerCase().includes(name.replace(/.*\./, '').toLowerCase());
  }

  /** Those of `paths` that an ignore rule matches, tracked or not. */
  matchIgnored(workTree: string, paths: readonly string[]): string[] {
    const text = `${this.readText('info/exclude')}\n${readPlain(`${workTree}/.gitignore`) ?? ''}`;
    assertPlain(paths.length <= MAX_PATHS && text.split('\n').every((line) => IGNORE_RULE.test(line)));
    if (lastRules?.text !== text) lastRules = { text, matcher: ignore({ ignorecase: false }).add(text) };
    const { matcher } = lastRules;
    return paths.filter((path) => {
      assertPlain(/^[\w .@+/-]+$/.test(path));
      for (let folder = dirname(path); folder !== dirname(folder); folder = dirname(folder)) {
        assertPlain(!statOf(`${workTree}/${folder}/.gitignore`));
      }
      return matcher.ignores(statOf(`${workTree}/${path}`)?.isDirectory() ? `${path}/` : path);
    });
  }

  /** In git's order: the newest of those whose child has been listed, and of equals the first found. */
  commits(tips: readonly string[], known: readonly string[]): Commit[] {
    // Git compares no trees while the index is damaged.
    if (statOf(`${this.gitDir}/index`)) this.index();
    const seen = this.findAncestors(known.filter((id) => this.objects.find(id)));
    const queue: CommitHeader[] = [];
    const enqueue = (ids: readonly string[]): void => {
      for (const id of ids) if (!seen.has(id) && seen.add(id)) queue.push(this.readCommit(id));
      queue.sort((a, b) => b.committedAt - a.committedAt);
    };
    const commits: Commit[] = [];
    enqueue(tips);
    for (let next = queue.shift(); next; next = queue.shift()) {
      const { committedAt, ...commit } = next;
      const [parent] = commit.parents;
      commits.push({ ...commit, changes: this.compareTrees(parent && this.readCommit(parent).tree, commit.tree) });
      enqueue(commit.parents);
    }
    return commits;
  }

  compare(from: string, to: string): TreeChange[] {
    // Git compares nothing while the refs or the index are damaged.
    this.tips();
    if (statOf(`${this.gitDir}/index`)) this.index();
    return this.compareTrees(this.readCommit(from).tree, this.readCommit(to).tree);
  }

  blobs(ids: readonly string[]): [id: string, bytes: Buffer][] {
    return ids.map((id) => {
      const object = this.objects.find(id);
      assertPlain(object && object.type !== 'tree');
      return [id, object.bytes];
    });
  }

  private get objects(): Objects {
    this.opened ??= new Objects(this.gitDir);
    return this.opened;
  }

  private readText(file: string): string {
    return readPlain(`${this.gitDir}/${file}`)?.toString() ?? '';
  }

  private listFiles(folder: string): string[] {
    return readdirSync(`${this.gitDir}/${folder}`, { withFileTypes: true }).flatMap((entry) =>
      entry.isDirectory() ? this.listFiles(`${folder}/${entry.name}`) : `${folder}/${entry.name}`,
    );
  }

  private readPackedRefs(): Map<string, string> {
    const text = this.readText('packed-refs');
    assertPlain(text === '' || PACKED_REFS.test(text));
    let previous = '';
    const refs = Array.from(text.matchAll(/^(\w+) (.+)(?:\n\^(.+))?/gm), ([, id = '', name = '', peeled = id]) => {
      // Git trusts both the order and the peeled ids.
      assertPlain(name > previous && this.peel(id) === peeled);
      previous = name;
      return [name, id] as const;
    });
    return new Map(refs);
  }

  /** The commit that `id` is, or that it tags. */
  private peel(id: string): string {
    if (this.objects.find(id)?.type === 'commit') return id;
    const [, target = ''] = /^object (\w+)\ntype commit\ntag .+\n/.exec(this.objects.read(id, 'tag').toString()) ?? [];
    return this.readCommit(target).id;
  }

  private readCommit(id: string): CommitHeader {
    const commit = this.headers.get(id) ?? this.parseCommit(id);
    this.headers.set(id, commit);
    return commit;
  }

  private parseCommit(id: string): CommitHeader {
    const fields = COMMIT.exec(this.objects.read(id, 'commit').toString());
    assertPlain(fields);
    const [, tree = '', parents = '', authoredAt, committedAt, message = ''] = fields;
    const lines = message.split('\n').map((line) => line.replace(/(?<![ \t\r])[ \t\r]+$/, ''));
    const [paragraph = ''] = lines.join('\n').replace(/^\n+/, '').split('\n\n');
    return {
      id,
      parents: parents.match(/\w{40}/g) ?? [],
      tree,
      authoredAt: Number(authoredAt),
      subject: paragraph.replace(/\n$/, '').replaceAll('\n', ' '),
      committedAt: Number(committedAt),
    };
  }

  /** `ids` count as their own ancestors. */
  private findAncestors(ids: readonly string[]): Set<string> {
    const found = new Set(ids);
    for (const id of found) for (const parent of this.readCommit(id).parents) found.add(parent);
    return found;
  }

  private compareTrees(from: string | undefined, to: string | undefined, folder = ''): TreeChange[] {
    const [before, after] = [this.readTree(from), this.readTree(to)];
    return [...new Set([...before.keys(), ...after.keys()])].sort().flatMap((name) => {
      const [old, now] = [before.get(name), after.get(name)];
      if (old?.id === now?.id && old?.mode === now?.mode) return [];
      const path = folder + Buffer.from(name, 'latin1').toString();
      return name.endsWith('/') ? this.compareTrees(old?.id, now?.id, path) : { path, object: now?.id ?? null };
    });
  }

  /** Names have a character for each byte, and a folder's ends with a slash, so that they sort as in git. */
  private readTree(id: string | undefined): Map<string, { mode: string; id: string }> {
    const entries = new Map<string, { mode: string; id: string }>();
    const text = id ? this.objects.read(id, 'tree').toString('latin1') : '';
    let [previous, length] = ['', 0];
    for (const [all, mode = '', file, object = ''] of text.matchAll(
      /(100644|100755|120000|40000) ([^\0/]+)\0(.{20})/gsy,
    )) {
      const name = mode === '40000' ? `${file}/` : `${file}`;
      assertPlain(name > previous);
      entries.set(name, { mode, id: Buffer.from(object, 'latin1').toString('hex') });
      [previous, length] = [name, length + all.length];
    }
    assertPlain(length === text.length);
    return entries;
  }
}
