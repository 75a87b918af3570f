import { CrashtestError } from '../../system/errors.ts';
import { isLoopback } from '../../system/network/hosts.ts';

export interface ExportFlags {
  allowRepo?: string[] | undefined;
  githubApi?: string | undefined;
  /** In seconds. */
  githubTimeout?: number | undefined;
  publicUrl?: string | undefined;
}

/** Only ever from the user's own flags and environment: no page, plan or record names any of it. */
export interface ExportSettings {
  repos: string[];
  api: string;
  token: string | undefined;
  timeoutMs: number;
  /** Where the readers reach the Arcade. */
  publicUrl: string | undefined;
}

export function exportSettings(flags: ExportFlags, env: NodeJS.ProcessEnv): ExportSettings {
  const repos = (flags.allowRepo ?? [env.CRASHTEST_GITHUB_REPOS ?? '']).flatMap((list) => list.match(/[^\s,]+/g) ?? []);
  const bad = repos.find((repo) => !/^\w[\w-]*\/(?!\.\.?$)[\w.-]+$/.test(repo));
  if (bad) throw new CrashtestError('bad-repo', `"${bad}" is not a repository.`, { next: 'Write it as owner/name.' });
  const token = (env.CRASHTEST_GITHUB_TOKEN || env.GITHUB_TOKEN)?.trim() || undefined;
  const publicUrl = flags.publicUrl || env.CRASHTEST_PUBLIC_URL;
  return {
    repos: [...new Set(repos)],
    api: address(flags.githubApi || env.CRASHTEST_GITHUB_API || 'https://api.github.com', "GitHub's API"),
    token,
    timeoutMs: Math.ceil((flags.githubTimeout ?? 20) * 1000),
    publicUrl: publicUrl ? address(publicUrl, 'The public URL') : undefined,
  };
}

function address(text: string, what: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  const safe = url?.protocol === 'https:' || (url?.protocol === 'http:' && isLoopback(url.hostname));
  if (url && safe && !url.username && !url.password && !url.search && !url.hash) return url.href.replace(/\/+$/, '');
  throw new CrashtestError('bad-url', `${what} must be an https address with no login, query or fragment.`, {
    next: 'Plain http is taken only for 127.0.0.1 and localhost.',
  });
}

/** The allow-list's own spelling of `wanted`, or its only entry. */
export function allowedRepo({ repos }: ExportSettings, wanted: string | undefined): string {
  const next = 'Allow one with --allow-repo OWNER/NAME, or in CRASHTEST_GITHUB_REPOS.';
  if (repos.length === 0) throw new CrashtestError('export-not-set-up', 'No repository is allowed.', { next });
  if (wanted === undefined && repos.length > 1) {
    throw new CrashtestError('which-repo', 'Several repositories are allowed.', {
      next: `Name one of ${repos.join(', ')}.`,
    });
  }
  const repo = repos.find((each) => each.toLowerCase() === (wanted ?? each).toLowerCase());
  if (repo) return repo;
  throw new CrashtestError('repo-not-allowed', `${wanted} is not an allowed repository.`, { next });
}

export function tokenOf({ token }: ExportSettings): string {
  if (token && /^[!-~]+$/.test(token)) return token;
  throw new CrashtestError('export-not-set-up', 'There is no usable token for GitHub.', {
    next: 'Set CRASHTEST_GITHUB_TOKEN to one that may write issues.',
  });
}
