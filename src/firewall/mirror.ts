import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { leaseScratch } from '../evidence/scratch.ts';
import type { Store } from '../evidence/store.ts';
import { CrashtestError } from '../system/errors.ts';
import { type GitOptions, git, tryGit } from '../system/git.ts';
import type { Change, LockedFile } from './record.ts';
import { Refusal } from './refusal.ts';
import { type Repository, readGitSettings } from './repository.ts';
import { MAKE_PATCH } from './rules/patch.ts';

export type ChangeWithModes = Change & { modes: [before: string | undefined, after: string | undefined] };

const fields = (text: string): string[] => text.split('\0').slice(0, -1);
const unlessZero = (word = '0'): string | undefined => (/^0+$/.test(word) ? undefined : word);

/**
 * A temporary git folder that reads the user's objects as alternates. Trees are built here, so the user's index, objects and
 * refs are never written to, and neither their filters nor a flag such as `assume-unchanged` has any effect.
 */
export class Mirror {
  private constructor(
    readonly repository: Repository,
    readonly scratch: string,
    readonly signal: AbortSignal | undefined,
  ) {}

  static async with<T>(
    { store, repository, signal }: { store: Store; repository: Repository; signal?: AbortSignal | undefined },
    use: (mirror: Mirror) => Promise<T>,
  ): Promise<T> {
    store.redactor.learnFolder(repository.root);
    const scratch = leaseScratch(store);
    try {
      const format = `--object-format=${repository.head.length > 40 ? 'sha256' : 'sha1'}`;
      await git(['init', '--quiet', '--bare', '--template=', format, 'git'], { cwd: scratch });
      const { config, ignores } = await readGitSettings(repository);
      appendFileSync(join(scratch, 'git/config'), `${config}bare = false\n`);
      mkdirSync(join(scratch, 'git/info'));
      writeFileSync(join(scratch, 'git/info/exclude'), ignores);
      writeFileSync(join(scratch, 'git/objects/info/alternates'), `${join(repository.common, 'objects')}\n`);
      return await use(new Mirror(repository, scratch, signal));
    } finally {
      store.release(scratch);
    }
  }

  private options(stdin?: Uint8Array | string, cwd = this.repository.root): GitOptions {
    const env = { GIT_DIR: join(this.scratch, 'git'), GIT_WORK_TREE: cwd };
    return { cwd, env, stdin, signal: this.signal, timeoutMs: 1_800_000 };
  }

  private git(args: readonly string[], stdin?: Uint8Array | string): Promise<string> {
    return git(args, this.options(stdin));
  }

  /** A working file's bytes as git would commit them, which may change their line endings. */
  async asCommitted(path: string, bytes: Uint8Array): Promise<Buffer> {
    const id = await this.git(['hash-object', '-w', '--stdin', `--path=${path}`], bytes);
    return this.readBlob(id);
  }

  async readBlob(id: string): Promise<Buffer> {
    return (await tryGit(['cat-file', 'blob', id], this.options())).stdout;
  }

  async withTest(tree: string, { path, executable }: LockedFile, bytes: Uint8Array): Promise<string> {
    const id = await this.git(['hash-object', '-w', '--stdin', '--no-filters'], bytes);
    await this.git(['read-tree', tree]);
    await this.git(['update-index', '-z', '--index-info'], `${executable ? 100755 : 100644} ${id}\t${path}\0`);
    return this.git(['write-tree']);
  }

  async withPatch(tree: string, patch: Uint8Array): Promise<string> {
    await this.git(['read-tree', tree]);
    const { exitCode, stderr } = await tryGit(['apply', '--cached', '--whitespace=nowarn'], this.options(patch));
    if (exitCode === 0) return this.git(['write-tree']);
    const said = stderr.toString().trim().replaceAll('error: ', '').split('\n').slice(0, 3).join('; ');
    throw new Refusal('patch-does-not-apply', `The patch does not apply to the base (${said}).`, MAKE_PATCH);
  }

  async withChanges(tree: string, changes: readonly ChangeWithModes[]): Promise<string> {
    const lines = changes.map(({ path, before, after, modes }) => `${modes[1] ?? 0} ${after ?? before}\t${path}\0`);
    await this.git(['read-tree', tree]);
    await this.git(['update-index', '-z', '--index-info'], lines.join(''));
    return this.git(['write-tree']);
  }

  /** `tree`, with these paths as the user would commit them. */
  async withWorkingFiles(tree: string, paths: readonly string[]): Promise<string> {
    await this.git(['read-tree', tree]);
    await this.git(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], `${paths.join('\0')}\0`);
    return this.git(['write-tree']);
  }

  /** The id of the blob that holds both edits of `base`. Undefined if they conflict. */
  async mergeBlobs(base: string, ours: string, theirs: string): Promise<string | undefined> {
    const files = [ours, base, theirs].map((id) => ({ id, file: join(this.scratch, id) }));
    for (const { id, file } of files) writeFileSync(file, await this.readBlob(id));
    const { exitCode, stdout } = await tryGit(['merge-file', '-p', ...files.map(({ file }) => file)], this.options());
    return exitCode === 0 ? this.git(['hash-object', '-w', '--stdin', '--no-filters'], stdout) : undefined;
  }

  /** A rename is a removal and an addition, so both of its sides are seen. */
  async changes(from: string, to: string): Promise<ChangeWithModes[]> {
    const raw = await this.git(['diff-tree', '-r', '-z', '--no-renames', '--ignore-submodules=none', from, to]);
    return [...raw.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]*)\0/g)].map(([, was, is, before, after, path]) => ({
      path: path ?? '',
      before: unlessZero(before) ?? null,
      after: unlessZero(after) ?? null,
      modes: [unlessZero(was), unlessZero(is)],
    }));
  }

  async entries(tree: string): Promise<{ path: string; id: string; mode: string; submodule: boolean }[]> {
    return fields(await this.git(['ls-tree', '-r', '-z', tree])).map((line) => {
      const [mode = '', , id = ''] = line.split(/\s/, 3);
      return { path: line.slice(line.indexOf('\t') + 1), id, mode, submodule: mode === '160000' };
    });
  }

  /** Where the user's working tree differs from `tree`. Ignored files are left out. */
  async differences(tree: string): Promise<{ path: string; tracked: boolean }[]> {
    await this.git(['read-tree', tree]);
    const listed = fields(await this.git(['ls-files', '-z', '-t', '--modified', '--others', '--exclude-standard']));
    return listed.map((line) => ({ path: line.slice(2), tracked: !line.startsWith('?') }));
  }

  /** Writes a tree's files, or only `paths`, into a new folder of the scratch space. */
  async checkOut(tree: string, folder: string, paths?: readonly string[]): Promise<void> {
    mkdirSync(folder, { recursive: true });
    await this.git(['read-tree', tree]);
    const which = paths ? ['-z', '--stdin'] : ['--all'];
    await git(['checkout-index', ...which], this.options(paths?.map((path) => `${path}\0`).join(''), folder));
  }
}

export function requireBlob(blobs: { blob(hash: string): Uint8Array | undefined }, hash: string): Uint8Array {
  const bytes = blobs.blob(hash);
  if (bytes) return bytes;
  throw new CrashtestError('record-damaged', `The fix lacks the file ${hash}.`, { next: 'Start a new fix.' });
}
