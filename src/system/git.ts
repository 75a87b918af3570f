import { CrashtestError } from './errors.ts';
import { launch } from './launcher.ts';
import type { Env, RunResult } from './process.ts';

export interface GitOptions {
  cwd: string;
  /** Added to a minimal environment that reads no user or system configuration and allows no transport. */
  env?: Env | undefined;
  stdin?: Uint8Array | string | undefined;
  signal?: AbortSignal | undefined;
  /** Default 2 minutes. */
  timeoutMs?: number | undefined;
}

/** A repository's own configuration can name programs. These settings outrank it. */
const INERT_SETTINGS = [
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  'core.attributesFile=/dev/null',
  'core.excludesFile=/dev/null',
  'commit.gpgSign=false',
  // These repositories are thrown away, so nothing need wait for the disk.
  'core.fsync=none',
  'gc.auto=0',
  'maintenance.auto=false',
].flatMap((setting) => ['-c', setting]);

/**
 * Runs git with hooks and fsmonitor off, and gives the result whatever its exit code.
 * Filters can't be turned off by a setting, so on a repository that others have written to, use only plumbing
 * that never reads the working tree's contents.
 */
export function tryGit(args: readonly string[], options: GitOptions): Promise<RunResult> {
  return launch('git', [...INERT_SETTINGS, ...args], {
    cwd: options.cwd,
    stdin: options.stdin,
    signal: options.signal,
    timeoutMs: options.timeoutMs ?? 120_000,
    keepBytes: 1024 * 1024 * 1024,
    env: {
      PATH: process.env.PATH ?? '',
      LC_ALL: 'C',
      GIT_CONFIG_GLOBAL: '/dev/null',
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_ALLOW_PROTOCOL: '',
      GIT_NO_REPLACE_OBJECTS: '1',
      GIT_OPTIONAL_LOCKS: '0',
      GIT_TERMINAL_PROMPT: '0',
      ...options.env,
    },
  });
}

/** Like `tryGit`, but gives stdout without its last newline, and throws when git fails. */
export async function git(args: readonly string[], options: GitOptions): Promise<string> {
  const result = await tryGit(args, options);
  if (result.exitCode === 0) return result.stdout.toString().replace(/\n$/, '');
  const reason = result.timedOut ? 'it timed out' : result.stderr.toString().trim();
  throw new CrashtestError('git-failed', `git ${args[0]} failed in ${options.cwd}: ${reason}.`, {
    next: 'Check that git works there and that the disk has room.',
  });
}
