import * as z from 'zod';
import { CrashtestError } from '../../system/errors.ts';
import { fetchAsUser, ProxyError } from '../../system/network/fetch.ts';
import { isLoopback } from '../../system/network/hosts.ts';
import { type ExportSettings, tokenOf } from './settings.ts';

export interface Filed {
  repo: string;
  number: number;
  url: string;
}

/** Its words are all ours: nothing of GitHub's answer is shown or stored. */
export class GitHubError extends CrashtestError {
  constructor(
    problem: string,
    next: string,
    /** GitHub said no, so it is certain that nothing was created. */
    readonly refused = false,
  ) {
    super('github-failed', problem, { next });
  }
}

const MAX_PAGES = 100;
const AGAIN = 'Preview and confirm again: Crashtest looks for the issue before it creates one.';

const ADVICE: Record<number, string> = {
  401: 'Check that the token is right and has not expired.',
  403: 'Give the token write access to its issues.',
  404: 'Check its name, and that the token can see it.',
  410: 'Switch its issues on.',
  422: 'It did not accept the title or body, or took them for spam.',
};

const issue = z.object({
  number: z.number().int().positive(),
  html_url: z.string(),
  body: z.string().nullish(),
  pull_request: z.unknown().optional(),
});

/** Search lags by up to hours, so this reads the list itself, to its end. */
export async function findIssue(
  settings: ExportSettings,
  repo: string,
  marker: string,
  since: Date,
): Promise<Filed | undefined> {
  const query = new URLSearchParams({ state: 'all', per_page: '100', since: `${since.toISOString().slice(0, 19)}Z` });
  let url = `${settings.api}/repos/${repo}/issues?${query}`;
  for (let page = 0; page < MAX_PAGES; page++) {
    const { value, link } = await call(settings, repo, url, z.array(issue));
    const found = value.find((each) => !each.pull_request && each.body?.includes(marker));
    if (found) return filed(settings, repo, found);
    const next = /<([^>]+)>\s*;\s*rel="next"/.exec(link)?.[1];
    if (!next) return undefined;
    // The token goes with the request.
    if (!next.startsWith(`${settings.api}/`)) {
      throw new GitHubError("GitHub's list goes on at another server, which was not asked.", "Check the API's URL.");
    }
    url = next;
  }
  throw new GitHubError(`${repo} has over ${MAX_PAGES * 100} issues to look through.`, 'File this one by hand.');
}

export async function createIssue(settings: ExportSettings, repo: string, title: string, body: string): Promise<Filed> {
  const { value } = await call(settings, repo, `${settings.api}/repos/${repo}/issues`, issue, { title, body });
  return filed(settings, repo, value);
}

async function call<T>(
  settings: ExportSettings,
  repo: string,
  url: string,
  schema: z.ZodType<T>,
  body?: object,
): Promise<{ value: T; link: string }> {
  const headers = {
    accept: 'application/vnd.github+json',
    authorization: `Bearer ${tokenOf(settings)}`,
    'content-type': 'application/json',
    'user-agent': 'crashtest',
    'x-github-api-version': '2022-11-28',
  };
  const signal = AbortSignal.timeout(settings.timeoutMs);
  const silent = (error?: unknown): never => {
    if (error instanceof ProxyError) throw new GitHubError(error.message, error.next);
    const how = signal.aborted ? `in ${settings.timeoutMs / 1000} s` : 'usably';
    throw new GitHubError(`${settings.api} did not answer ${how}.`, AGAIN);
  };
  const post = body && { method: 'POST', body: JSON.stringify(body) };
  const response = await fetchAsUser(url, { headers, signal, ...post }).catch(silent);
  if (!response.ok) {
    await response.body?.cancel().catch(() => {});
    throw refusal(repo, response);
  }
  const value = schema.safeParse(await response.json().catch(silent)).data ?? silent();
  return { value, link: response.headers.get('link') ?? '' };
}

function refusal(repo: string, { status, headers }: Response): GitHubError {
  const spent = headers.get('x-ratelimit-remaining') === '0';
  if (status === 429 || (status === 403 && (headers.has('retry-after') || spent))) {
    const reset = spent ? Number(headers.get('x-ratelimit-reset')) - Date.now() / 1000 : 0;
    const seconds = Math.ceil(Number(headers.get('retry-after')) || (reset > 0 ? reset : 60));
    return new GitHubError("GitHub's rate limit was reached.", `Try again in ${seconds} s.`, true);
  }
  const next = status < 400 ? 'It may have moved: allow it by its new name.' : (ADVICE[status] ?? AGAIN);
  // A gateway's error says nothing of what happened behind it.
  return new GitHubError(`GitHub answered ${status} for ${repo}.`, next, status < 500);
}

function filed({ api }: ExportSettings, repo: string, { number, html_url: url }: z.infer<typeof issue>): Filed {
  const { origin } = new URL(api);
  const sites = [
    origin.replace('://api.', '://'),
    ...(isLoopback(new URL(api).hostname) ? ['https://github.com'] : []),
  ];
  if (sites.some((site) => `${site}/${repo}/issues/${number}`.toLowerCase() === url.toLowerCase())) {
    return { repo, number, url };
  }
  throw new GitHubError(`GitHub named an issue that is not in ${repo}.`, "Check the API's URL, and the repository.");
}
