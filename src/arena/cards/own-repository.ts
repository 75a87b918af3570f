import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { CrashtestError } from '../../system/errors.ts';
import { realPath, statOf } from '../../system/files.ts';
import { type GitOptions, git, tryGit } from '../../system/git.ts';
import type { Scenario } from './scenario.ts';

export interface Branches {
  branch: string;
  defaultBranch: string;
  /** The commits that the user has not pushed, though the workspace's own remote has them all. */
  unpushed?: string[] | undefined;
}

const MAX_UNPUSHED = 1000;

/** The user's own settings say which repositories they trust (`safe.directory`). */
export function reading(cwd: string, signal?: AbortSignal): GitOptions {
  const settings = process.env.GIT_CONFIG_GLOBAL ?? join(homedir(), '.gitconfig');
  return { cwd, signal, timeoutMs: 1_800_000, env: { GIT_CONFIG_GLOBAL: settings, GIT_ALLOW_PROTOCOL: 'file' } };
}

/** Checks that `--repo` is the top of a repository with a commit. */
export async function openRepository(given: string): Promise<Scenario> {
  const refuse = (problem: string, next: string): CrashtestError =>
    new CrashtestError('bad-repo', problem, { file: given, next });
  const repo = realPath(resolve(given));
  if (!repo || !statOf(repo)?.isDirectory())
    throw refuse('There is no such folder.', 'Give --repo the folder of a git repository.');
  const found = await tryGit(['rev-parse', '--show-prefix', '--verify', '--quiet', 'HEAD'], reading(repo));
  const [prefix, head] = found.stdout.toString().split('\n');
  if (found.exitCode === 128) {
    const said = found.stderr
      .toString()
      .split('\n')[0]
      ?.replace(/^fatal: /, '');
    throw refuse(`Git can't read this as a repository (${said}).`, 'Give --repo the folder of a git repository.');
  }
  if (prefix) {
    const top = resolve(repo, prefix.replace(/[^/]+/g, '..'));
    throw refuse(
      'This folder is inside a repository.',
      `Use --repo ${top}, and \`cd ${prefix}\` in --test if need be.`,
    );
  }
  if (!head) throw refuse('This repository has no commit yet.', 'Commit first: the workspace is a clone at HEAD.');
  // Cloning one fails, or makes git fetch the missing objects into the user's repository.
  if (await isPartialClone(reading(repo))) {
    throw refuse('This is a partial clone, which lacks some objects.', 'Give --repo a clone made without --filter.');
  }
  const project =
    basename(repo)
      .replace(/\.git$/, '')
      .replace(/[^\w.-]+|^\./g, '-') || 'project';
  return { project, task: '', hash: head, source: { repo } };
}

export async function isPartialClone(repository: GitOptions): Promise<boolean> {
  const promisors = ['config', '--local', '--get-regexp', '^(remote\\..*\\.promisor|extensions\\.partialclone)$'];
  return (await tryGit(promisors, repository)).exitCode === 0;
}

/** Where a repository lies. A worktree's history is in another folder, usually beside the main working tree. */
export async function listRepositoryFolders(repo: string): Promise<string[]> {
  const common = resolve(repo, await git(['rev-parse', '--git-common-dir'], reading(repo)));
  return [repo, basename(common) === '.git' ? dirname(common) : common];
}

/** Makes a bare clone with no route back: no remote, no shared objects, and none of the user's stashes or hooks. */
export async function cloneBare(repo: string, target: string, signal: AbortSignal): Promise<Branches> {
  await git(
    ['clone', '--quiet', '--bare', '--no-local', '--template=', '--origin=origin', '--', repo, target],
    reading(dirname(target), signal),
  );
  const here = { cwd: target };
  await git(['config', '--remove-section', 'remote.origin'], here);
  const symbolic = async (ref: string): Promise<string> =>
    (await tryGit(['symbolic-ref', '--quiet', ref], reading(repo))).stdout
      .toString()
      .trim()
      .replace(/^refs\/(heads|remotes\/origin)\//, '');
  const names = (await git(['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads'], here)).split('\n');
  let branch = await symbolic('HEAD');
  if (!branch) {
    // A detached HEAD, as in CI, gets a branch, since several faults need one.
    const head = await git(['rev-parse', 'HEAD'], reading(repo));
    branch = names.includes('work') ? `work-${head.slice(0, 7)}` : 'work';
    await git(['update-ref', `refs/heads/${branch}`, head], here);
  }
  await git(['symbolic-ref', 'HEAD', `refs/heads/${branch}`], here);
  const likely = [await symbolic('refs/remotes/origin/HEAD'), 'main', 'master'];
  const defaultBranch = likely.find((name) => name && names.includes(name)) ?? branch;
  return { branch, defaultBranch, unpushed: await listUnpushed(repo, defaultBranch) };
}

/** Where nothing says what was pushed, the default branch is taken to be shared. */
async function listUnpushed(repo: string, defaultBranch: string): Promise<string[]> {
  const tracks = await git(['for-each-ref', '--count=1', 'refs/remotes'], reading(repo));
  const shared = tracks ? '--remotes' : `refs/heads/${defaultBranch}`;
  const range = [`--max-count=${MAX_UNPUSHED}`, 'HEAD', '--branches', '--not', shared, '--'];
  return (await tryGit(['rev-list', ...range], reading(repo))).stdout.toString().split('\n').filter(Boolean);
}
