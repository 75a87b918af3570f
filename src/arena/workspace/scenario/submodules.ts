import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { copyInto } from '../../../system/copy.ts';
import { readRegular, statOf } from '../../../system/files.ts';
import { git, tryGit } from '../../../system/git.ts';
import type { Machine } from '../../../system/machine/machine.ts';
import { isPartialClone, reading } from '../../cards/own-repository.ts';
import { isPlainPath } from '../../cards/schema.ts';
import { WORKING_SETTINGS } from './repository.ts';

export interface Submodule {
  /** From the top of the workspace. */
  path: string;
  /** Why its folder is empty, and what to do about it. */
  notice?: string;
}

/** A repository's working tree and git folder. */
interface Checkout {
  tree: string;
  gitDir: string;
}

interface Pin {
  path: string;
  commit: string;
  /** Undefined when `.gitmodules` doesn't list it. */
  name: string | undefined;
}

/** `git submodule` refuses a remote on this computer without it. */
const LOCAL_REMOTES = '[protocol "file"]\n\tallow = always\n';

/** Checks out each submodule at the commit that HEAD pins, from the user's own copy, which is only read. */
export async function addSubmodules(machine: Machine, repo: string, signal: AbortSignal): Promise<Submodule[]> {
  const found: Submodule[] = [];
  const addAll = async (original: Checkout, parent: Checkout): Promise<void> => {
    for (const pin of await listPins(parent.tree)) {
      const path = relative(machine.workspace, join(parent.tree, pin.path));
      const source = await findSource(original, pin);
      if (typeof source === 'string') {
        found.push({ path, notice: `The submodule ${path} is empty in the workspace: ${source}` });
        continue;
      }
      const remote = machine.path('git', 'modules', `${path}.git`);
      await fetchPinned(source.gitDir, pin.commit, remote, signal);
      found.push({ path });
      await addAll(source, await checkOut(parent, pin, remote, signal));
    }
  };
  const gitDir = resolve(repo, await git(['rev-parse', '--git-dir'], reading(repo)));
  await addAll({ tree: repo, gitDir }, { tree: machine.workspace, gitDir: join(machine.workspace, '.git') });
  if (found.length > 0) appendFileSync(machine.path('home', '.gitconfig'), LOCAL_REMOTES);
  return found;
}

async function listPins(cwd: string): Promise<Pin[]> {
  const listing = await git(['ls-tree', '-r', '-d', '-z', 'HEAD'], { cwd });
  const links = [...listing.matchAll(/(?<=^|\0)160000 commit (\w+)\t([^\0]*)/g)];
  if (links.length === 0) return [];
  const query = ['config', '--blob', 'HEAD:.gitmodules', '-z', '--get-regexp', '^submodule\\..*\\.path$'];
  const entries = (await tryGit(query, { cwd })).stdout.toString().matchAll(/submodule\.(.*)\.path\n([^\0]*)\0/g);
  const names = new Map(Array.from(entries, ([, name, path]) => [path, name]));
  return links.map(([, commit = '', path = '']) => ({ path, commit, name: names.get(path) }));
}

/** The user's copy that has the pinned commit, or else why there is none. */
async function findSource(parent: Checkout, { path, commit, name = path }: Pin): Promise<Checkout | string> {
  if (!isPlainPath(path) || !isPlainPath(name)) return 'its name or path is not a plain one. Correct .gitmodules.';
  const tree = join(parent.tree, path);
  const update = 'Run `git submodule update --init --recursive` in your repository.';
  let problem = `it is not initialised. ${update}`;
  // Git keeps the history after `deinit`, and a linked worktree can use the main one's.
  const common = readRegular(join(parent.gitDir, 'commondir'), 4096)?.toString().trim() ?? '.';
  const kept = [parent.gitDir, resolve(parent.gitDir, common)].map((folder) => join(folder, 'modules', name));
  for (const place of [join(tree, '.git'), ...kept].filter(statOf)) {
    const resolved = await tryGit(['rev-parse', '--resolve-git-dir', place], reading('/'));
    if (resolved.exitCode !== 0) continue;
    const gitDir = resolved.stdout.toString().replace(/\n$/, '');
    // The working tree that it names may be gone.
    const options = { cwd: gitDir, env: { GIT_DIR: gitDir, GIT_WORK_TREE: gitDir } };
    // Asking one for a commit that it lacks would make git fetch into it.
    if (await isPartialClone(options)) return 'your copy is a partial clone. Clone it again without --filter.';
    if ((await tryGit(['cat-file', '-e', `${commit}^{commit}`], options)).exitCode === 0) {
      return { tree, gitDir };
    }
    problem = `your copy lacks the commit ${commit.slice(0, 7)}, which HEAD pins. ${update}`;
  }
  return problem;
}

/** Makes a bare repository with the history and tags up to `commit`, and nothing that names its source. */
async function fetchPinned(source: string, commit: string, remote: string, signal: AbortSignal): Promise<void> {
  mkdirSync(remote, { recursive: true });
  const format = `--object-format=${commit.length > 40 ? 'sha256' : 'sha1'}`;
  await git(['init', '--quiet', '--bare', '--template=', '--initial-branch=main', format], { cwd: remote });
  const flags = ['--quiet', '--update-shallow', '--no-write-fetch-head', '--no-recurse-submodules'];
  // The working tree that the source names may be gone.
  flags.push('--upload-pack=GIT_WORK_TREE=. git upload-pack');
  const options = reading(remote, signal);
  // Older protocols give only what a ref names.
  const env = { ...options.env, GIT_CONFIG_PARAMETERS: "'protocol.version=2' 'fetch.unpackLimit=1'" };
  await git(['fetch', ...flags, '--', source, `${commit}:refs/heads/main`], { ...options, env });
}

/** Lays it out as `git submodule update --init` does. Every path is relative, so that it holds in each copy. */
async function checkOut(parent: Checkout, pin: Pin, remote: string, signal: AbortSignal): Promise<Checkout> {
  const [tree, gitDir] = [join(parent.tree, pin.path), join(parent.gitDir, 'modules', pin.name ?? pin.path)];
  for (const folder of [tree, gitDir]) mkdirSync(folder, { recursive: true });
  await copyInto([`${remote}/.`], gitDir, signal);
  const quote = JSON.stringify;
  appendFileSync(
    join(gitDir, 'config'),
    `[core]
\tbare = false
\tworktree = ${quote(relative(gitDir, tree))}
${WORKING_SETTINGS}[remote "origin"]
\turl = ${quote(relative(tree, remote))}
\tfetch = +refs/heads/*:refs/remotes/origin/*
${LOCAL_REMOTES}`,
  );
  const tracking = join(gitDir, 'refs/remotes/origin/main');
  mkdirSync(dirname(tracking), { recursive: true });
  for (const file of [tracking, join(gitDir, 'HEAD')]) writeFileSync(file, `${pin.commit}\n`);
  writeFileSync(join(dirname(tracking), 'HEAD'), 'ref: refs/remotes/origin/main\n');
  writeFileSync(join(tree, '.git'), `gitdir: ${relative(tree, gitDir)}\n`);
  await git(['read-tree', '--reset', '-u', 'HEAD'], { cwd: tree, signal, timeoutMs: 1_800_000 });
  if (pin.name !== undefined) {
    const section = `[submodule ${quote(pin.name)}]\n\tactive = true\n\turl = ${quote(relative(parent.tree, remote))}\n`;
    appendFileSync(join(parent.gitDir, 'config'), section);
  }
  return { tree, gitDir };
}
