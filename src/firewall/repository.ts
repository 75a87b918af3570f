import { homedir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { CrashtestError } from '../system/errors.ts';
import { readRegular, realPath } from '../system/files.ts';
import { tryGit } from '../system/git.ts';
import { isInside } from '../system/paths.ts';

/** The user's repository. Git only ever reads it, with commands that run no filter. */
export interface Repository {
  root: string;
  head: string;
  /** The folder that holds its objects. */
  common: string;
}

const userConfig = (...parts: string[]): string =>
  join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git', ...parts);

/** Git's answer, or undefined if it fails. The user's own settings count: line endings, ignores and trusted folders. */
export async function queryGit(cwd: string, ...args: string[]): Promise<string | undefined> {
  const files = [process.env.GIT_CONFIG_GLOBAL, join(homedir(), '.gitconfig'), userConfig('config')];
  const env = { HOME: homedir(), GIT_CONFIG_GLOBAL: files.find((file) => file && realPath(file)) ?? '/dev/null' };
  const { exitCode, stdout } = await tryGit(args, { cwd, env });
  return exitCode === 0 ? stdout.toString().replace(/\n$/, '') : undefined;
}

export async function findRepository(folder: string): Promise<Repository> {
  const cwd = realPath(resolve(folder));
  const found = cwd && (await queryGit(cwd, 'rev-parse', '--show-toplevel', '--git-common-dir', '--verify', 'HEAD'));
  const [root, common, head] = found?.split('\n') ?? [];
  if (cwd && root && common && head) return { root, head, common: resolve(cwd, common) };
  throw new CrashtestError('bad-repo', 'This is not in a git working tree that has a commit.', {
    file: resolve(folder),
    next: 'Go to your repository, and check that `git log` works there.',
  });
}

/** The settings that decide whether a file counts as changed, as the text of a config file, and the user's ignores. */
export async function readGitSettings({ root, common }: Repository): Promise<{ config: string; ignores: string }> {
  const all = (await queryGit(root, 'config', '--show-scope', '--get-regexp', '^core\\.')) ?? '';
  const lines = [...all.matchAll(/^(?:global|local|worktree)\tcore\.(\w+) (.*)$/gm)];
  const wanted = /^(autocrlf|eol|filemode|symlinks|precomposeunicode) \w+$/;
  const kept = lines.filter(([, name, value]) => wanted.test(`${name} ${value}`));
  const own = lines.findLast(([, name]) => name === 'excludesfile')?.[2]?.replace(/^~/, homedir());
  const ignores = [resolve(root, own ?? userConfig('ignore')), join(common, 'info/exclude')];
  return {
    config: `[core]\n${kept.map(([, name, value]) => `${name} = ${value}\n`).join('')}`,
    ignores: ignores.map((file) => readRegular(realPath(file) ?? file, 1 << 20) ?? '').join('\n'),
  };
}

/** A path that the user typed, from the top of the repository. Undefined if it lies outside. */
export function pathIn(root: string, given: string, cwd = process.cwd()): string | undefined {
  const full = resolve(cwd, given);
  const real = join(realPath(join(full, '..')) ?? join(full, '..'), relative(join(full, '..'), full));
  return isInside(root, real) ? relative(root, real) : undefined;
}
