import { homedir } from 'node:os';
import { join, posix, resolve } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { decodeText } from '../evidence/text.ts';
import { CrashtestError } from '../system/errors.ts';
import { readRegular, realPath } from '../system/files.ts';
import { tryGit } from '../system/git.ts';
import { isInside } from '../system/paths.ts';
import { run } from '../system/process.ts';
import { MAX_IGNORE_BYTES, MB } from './limits.ts';
import { withFolders } from './names.ts';
import { asReadError } from './skill.ts';
import type { Source, TreeNode } from './sources/tree.ts';

/** What a working tree's repository adds to its `.gitignore` files. */
export interface Repository {
  /** The user's own ignore file, and then `info/exclude`. */
  excludes: string[];
  ignoreCase: boolean;
  /** Whether git tracks this file, or any file in this folder. */
  tracks(path: string): Promise<boolean>;
}

/** One ignore file. Its patterns are relative to `folder`. */
class Rules {
  private readonly options: ignore.Options;
  private readonly lines: Ignore[];
  private readonly byDepth = new Map<number, Ignore>();

  constructor(
    readonly folder: string,
    lines: string | Ignore[],
    ignoreCase: boolean | undefined,
  ) {
    this.options = { ignoreCase: ignoreCase ?? false, allowRelativePaths: true };
    this.lines = typeof lines === 'string' ? lines.split('\n').map((line) => ignore(this.options).add(line)) : lines;
  }

  /** Whether it ignores this very path, brings it back, or says nothing. */
  ruling(path: string, isFolder: boolean): boolean | undefined {
    const relative = posix.relative(this.folder, path);
    const depth = relative.split('/').length;
    // The matcher would also judge the parents, which a deeper file may have brought back.
    const parents = (): string[] => Array.from({ length: depth - 1 }, (_, at) => `!/${'*/'.repeat(at + 1)}`);
    const matcher = this.byDepth.get(depth) ?? ignore(this.options).add([...this.lines, ...parents()]);
    this.byDepth.set(depth, matcher);
    const { ignored, unignored } = matcher.test(isFolder ? `${relative}/` : relative);
    return ignored || unignored ? ignored : undefined;
  }

  /** Without the patterns that cover `file`, if the rules as a whole ignore it. */
  sparing(file: string): Rules {
    if (!isInside(this.folder, file)) return this;
    const relative = posix.relative(this.folder, file);
    if (!ignore(this.options).add(this.lines).ignores(relative)) return this;
    const others = this.lines.filter((line) => !line.ignores(relative));
    return new Rules(this.folder, others, this.options.ignoreCase);
  }
}

interface Scope {
  /** The repository's top, or else the tree's. */
  top: string;
  /** The weakest first. */
  rules: Rules[];
  repository?: Repository | undefined;
}

export type IsIgnored = (node: Pick<TreeNode, 'kind' | 'path'>) => Promise<boolean>;

/** What git would ignore in a source, whether that is a working tree, a plain folder or a zip. */
export class Ignores {
  private readonly scopes = new Map<string, Promise<Scope>>();

  constructor(private readonly source: Source) {}

  /** A pattern that covers the skill's `entry`, such as `.claude/` or `*`, says nothing of which files are its own. */
  around(entry: string): IsIgnored {
    const spared = new Map<Rules, Rules>();
    const spare = (rules: Rules): Rules => {
      if (!spared.has(rules)) spared.set(rules, rules.sparing(entry));
      return spared.get(rules) ?? rules;
    };
    let whole: Promise<boolean> | undefined;
    return async (node) => {
      if (this.source.allTracked || !(await this.ignores(node))) return false;
      whole ??= this.ignores({ kind: 'file', path: entry });
      return !(await whole) || this.ignores(node, spare);
    };
  }

  private async ignores({ kind, path }: Parameters<IsIgnored>[0], adapt = (rules: Rules) => rules): Promise<boolean> {
    const { top, rules, repository } = await this.scopeOf(posix.dirname(path));
    for (let here = path; rules.length > 0 && here !== top; here = posix.dirname(here)) {
      const isFolder = here !== path || kind === 'folder';
      const above = rules.filter(({ folder }) => folder.length < here.length);
      const ruling = above.map((each) => adapt(each).ruling(here, isFolder)).findLast((each) => each !== undefined);
      if (ruling) return !(await repository?.tracks(path));
    }
    return false;
  }

  private scopeOf(folder: string): Promise<Scope> {
    const scope = this.scopes.get(folder) ?? this.readScope(folder);
    this.scopes.set(folder, scope);
    return scope;
  }

  private async readScope(folder: string): Promise<Scope> {
    const outer = await this.outerScope(folder);
    const text = await this.read(posix.join(folder, '.gitignore'));
    return text ? { ...outer, rules: [...outer.rules, new Rules(folder, text, outer.repository?.ignoreCase)] } : outer;
  }

  private async outerScope(folder: string): Promise<Scope> {
    if (!this.source.tree.follow(posix.join(folder, '.git'))) {
      return folder === '/' ? { top: folder, rules: [] } : this.scopeOf(posix.dirname(folder));
    }
    const repository = this.source.onDisk ? await openRepository(folder) : undefined;
    const texts = repository?.excludes ?? [await this.read(posix.join(folder, '.git/info/exclude'))];
    const rules = texts.filter(Boolean).map((text) => new Rules(folder, text, repository?.ignoreCase));
    return { top: folder, rules, repository };
  }

  /** Rules that can't be read refuse the skill, because what they hide is unknown. */
  private async read(path: string): Promise<string> {
    const node = this.source.tree.follow(path);
    if (node?.kind !== 'file') return '';
    const file = this.source.label(posix.relative(this.source.root, path));
    if (node.size > MAX_IGNORE_BYTES) {
      throw new CrashtestError('too-large', `This is over ${MAX_IGNORE_BYTES / MB} MB.`, { file, next: 'Shorten it.' });
    }
    return decodeText(await node.read().catch((error: unknown) => Promise.reject(asReadError(file, error))));
  }
}

/** Where git fails or is missing, nothing counts as tracked, so more is left out and never less. */
async function openRepository(top: string): Promise<Repository> {
  const { PATH = '', XDG_CONFIG_HOME, GIT_CONFIG_GLOBAL } = process.env;
  // Naming it spares the check of its owner, which fails in many containers.
  const GIT_DIR = join(top, '.git');
  const said = (result: Promise<{ stdout: Buffer }>): Promise<string> =>
    result.then(
      ({ stdout }) => stdout.toString(),
      () => '',
    );
  const ask = (...args: string[]): Promise<string> => said(tryGit(args, { cwd: top, env: { GIT_DIR } }));
  // This one call reads the user's configuration. It runs no program that a configuration could name.
  const own = { ...(XDG_CONFIG_HOME && { XDG_CONFIG_HOME }), ...(GIT_CONFIG_GLOBAL && { GIT_CONFIG_GLOBAL }) };
  const query = ['config', '--type=path', '--get-regexp', '^core\\.(excludesfile|ignorecase)$'];
  const [config, exclude] = await Promise.all([
    said(run('git', query, { cwd: top, env: { PATH, GIT_DIR, HOME: homedir(), ...own } })),
    ask('rev-parse', '--git-path', 'info/exclude'),
  ]);
  const settings = new Map([...config.matchAll(/^core\.(\w+) (.*)$/gm)].map(([, key, value]) => [key, value]));
  const files = [
    settings.get('excludesfile') ?? join(XDG_CONFIG_HOME || join(homedir(), '.config'), 'git/ignore'),
    exclude.trimEnd() || '.git/info/exclude',
  ].flatMap((file) => realPath(resolve(top, file)) ?? []);
  let tracked: Promise<Set<string>> | undefined;
  return {
    excludes: files.map((file) => decodeText(readRegular(file, MAX_IGNORE_BYTES))),
    ignoreCase: settings.get('ignorecase') === 'true',
    async tracks(path) {
      tracked ??= ask('ls-files', '-z').then((listing) => withFolders(listing.normalize().split('\0')));
      return (await tracked).has(posix.relative(top, path).normalize());
    },
  };
}
