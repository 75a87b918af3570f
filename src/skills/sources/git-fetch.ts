import { CrashtestError } from '../../system/errors.ts';
import { git, tryGit } from '../../system/git.ts';
import { type Env, type RunResult, run } from '../../system/process.ts';
import { type GitAddress, PROTOCOLS } from './git-url.ts';

export interface Scratch {
  /** An empty folder of ours, which becomes a bare repository. */
  cwd: string;
  signal: AbortSignal | undefined;
}

const TIMEOUT_MINUTES = 10;
/** Git's other variables could point the fetch at the user's own repository, as they do when we run in a hook. */
const CONNECTION_VARIABLE = /^GIT_(SSH|SSL_|ASKPASS$|CONFIG_|PROXY_|HTTP_|EXEC_PATH$)/;
const SETTINGS = ['core.hooksPath=/dev/null', 'core.fsmonitor=false', 'gc.auto=0', 'maintenance.auto=false'];

/** Fetches the address's revision, and gives its commit and the folder to read. */
export async function fetchCommit(given: GitAddress, scratch: Scratch): Promise<{ commit: string; folder: string }> {
  await git(['init', '--quiet', '--bare', '--template='], scratch);
  const address = given.ambiguous ? await splitRevision(given, scratch) : given;
  const { url, revision, folder } = address;
  const fetch = (options: string[], ...refs: string[]): Promise<RunResult> =>
    asUser(['fetch', '--quiet', '--no-tags', '--no-recurse-submodules', ...options, '--', url, ...refs], scratch);

  let name = 'FETCH_HEAD';
  let result = await fetch(['--depth=1'], revision);
  if (failedWith(result, /does not support shallow/)) result = await fetch([], revision);
  // No server expands an abbreviated commit, and some refuse a commit that no ref points at.
  if (/^[\da-f]{4,40}$/i.test(revision) && failedWith(result, /remote ref|not our ref|unadvertised/)) {
    result = await fetch([], '+refs/heads/*:refs/fetched/heads/*', '+refs/tags/*:refs/fetched/tags/*');
    name = revision;
  }
  if (failedWith(result, /couldn't find remote ref|invalid refspec/)) throw unknownRevision(address);
  if (result.exitCode !== 0) throw fetchFailed(address, result);

  const parsed = await tryGit(['rev-parse', '--verify', '--quiet', `${name}^{commit}`], scratch);
  if (parsed.exitCode !== 0) throw unknownRevision(address);
  return { commit: parsed.stdout.toString().trim(), folder };
}

/** In `tree/fix/typo/skills` the branch may be `fix` or `fix/typo`. With no such ref, it starts with a commit. */
async function splitRevision(address: GitAddress, scratch: Scratch): Promise<GitAddress> {
  const result = await asUser(['ls-remote', '--heads', '--tags', '--', address.url], scratch);
  if (result.exitCode !== 0) throw fetchFailed(address, result);
  const refs = new Set(result.stdout.toString().match(/(?<=\trefs\/(?:heads|tags)\/).+/g));
  const parts = address.revision.split('/').filter(Boolean);
  const last = parts.findLastIndex((_, index) => refs.has(parts.slice(0, index + 1).join('/')));
  const length = Math.max(last, 0) + 1;
  return { ...address, revision: parts.slice(0, length).join('/'), folder: parts.slice(length).join('/') };
}

/** Talking to the remote needs the user's configuration: credential helpers, proxies and the ssh agent. */
function asUser(args: string[], { cwd, signal }: Scratch): Promise<RunResult> {
  const env: Env = {};
  for (const [name, value] of Object.entries(process.env)) {
    if (value !== undefined && (!name.startsWith('GIT_') || CONNECTION_VARIABLE.test(name))) env[name] = value;
  }
  return run('git', [...SETTINGS.flatMap((setting) => ['-c', setting]), ...args], {
    cwd,
    signal,
    timeoutMs: TIMEOUT_MINUTES * 60_000,
    keepBytes: 64 * 1024 * 1024,
    env: { ...env, LC_ALL: 'C', GIT_DIR: cwd, GIT_TERMINAL_PROMPT: '0', GIT_ALLOW_PROTOCOL: PROTOCOLS.join(':') },
  });
}

function failedWith(result: RunResult, reason: RegExp): boolean {
  return result.exitCode !== 0 && reason.test(result.stderr.toString());
}

function fetchFailed(address: GitAddress, result: RunResult): CrashtestError {
  // The user's own `insteadOf` rules can put credentials in a URL too.
  let said = result.stderr.toString().replace(/:\/\/[^/\s]*@/g, '://');
  for (const secret of address.secrets) said = said.replaceAll(secret, '***');
  const reason = result.timedOut ? `it took over ${TIMEOUT_MINUTES} minutes` : said.replace(/\s+/g, ' ').trim();
  return new CrashtestError('fetch-failed', `Could not fetch: ${reason.slice(0, 500).replace(/\.$/, '')}.`, {
    file: address.publicUrl,
    next: 'Check the URL, and that `git ls-remote` can read it without a prompt.',
  });
}

function unknownRevision({ publicUrl, revision }: GitAddress): CrashtestError {
  return new CrashtestError('unknown-revision', `No single branch, tag or commit is named "${revision}".`, {
    file: publicUrl,
    next: 'List the branches and tags with `git ls-remote`, and put one after the #.',
  });
}
