import { unescape as percentDecode } from 'node:querystring';
import { CrashtestError } from '../../system/errors.ts';

export interface GitAddress {
  /** For git alone: it may hold credentials. */
  url: string;
  publicUrl: string;
  /** What was removed from `url`, in each spelling in which git might echo it. */
  secrets: string[];
  revision: string;
  folder: string;
  /** From a GitHub link: `revision` runs on into the folder, and only the remote's refs tell where it ends. */
  ambiguous: boolean;
}

export const PROTOCOLS = ['https', 'http', 'ssh', 'git', 'file'];

const SCHEME = /^[a-z][a-z\d+.-]*:(\/\/|:)/i;
const SCP = /^([\w.+-]+@[\w.-]+:|[\w-]+(\.[\w-]+)+:|[\w-]+:[^@]*\.git(#|$))/;
const GITHUB_PAGE = /^(\/[^/]+\/[^/]+)\/(?:tree|blob)\/(.+)$/;

export function looksLikeGitUrl(source: string): boolean {
  return SCHEME.test(source) || SCP.test(source);
}

/** Reads `URL`, `URL#revision` and `URL#revision:folder`. No error repeats the URL, which may hold a password. */
export function parseGitUrl(source: string): GitAddress {
  const [location = '', ...fragment] = source.replace(/^git\+/, '').split('#');
  const [revision = '', ...folder] = fragment.join('#').split(':');
  const place = { revision: revision || 'HEAD', folder: folder.join(':'), ambiguous: false };
  const address = SCHEME.test(location)
    ? { ...place, ...parseLocation(location) }
    : { ...place, url: location, publicUrl: location, secrets: [] };
  if (/^-|^[^/]*@-|^\w+:\/\/-|\p{Cc}/u.test(address.publicUrl)) throw invalid('has a host that is not valid');
  // A leading + or ^, a * or a : would make the revision a refspec.
  if (/^[-+]|[\p{Cc}~^*?[\\]|\.\.|@\{/u.test(address.revision)) throw invalid('names no branch, tag or commit');
  const parts = address.folder.split('/').filter((part) => part !== '' && part !== '.');
  if (parts.includes('..')) throw invalid('names a folder that escapes the repository');
  return { ...address, folder: parts.join('/') };
}

function parseLocation(location: string): Pick<GitAddress, 'url' | 'publicUrl' | 'secrets'> & Partial<GitAddress> {
  if (!PROTOCOLS.some((protocol) => location.startsWith(`${protocol}://`))) {
    throw invalid(`uses a transport other than ${PROTOCOLS.join(', ')}`);
  }
  // npm writes ssh://git@host:owner/repo, where git would take the owner for a port.
  const scp = /^ssh:\/\/([\w.+-]+@[\w.-]+:(?!\d+\/)[^@]+)$/.exec(location)?.[1];
  if (scp) return { url: scp, publicUrl: scp, secrets: [] };
  if (!URL.canParse(location)) throw invalid('is malformed (characters such as # and / in a password need %-escapes)');

  const url = new URL(location);
  const page = /^(www\.)?github\.com$/.test(url.hostname) ? GITHUB_PAGE.exec(url.pathname) : null;
  if (page) Object.assign(url, { pathname: page[1], search: '' });
  const shown = new URL(url);
  // Over HTTP the user name is often a token. Over ssh it is only an account, and part of the address.
  const user = url.protocol === 'ssh:' ? '' : url.username;
  Object.assign(shown, { password: '', search: '' }, user && { username: '' });
  const secrets = [url.password, user, url.search.slice(1)].filter(Boolean);
  return {
    url: url.href,
    publicUrl: shown.href,
    secrets: secrets.flatMap((secret) => [secret, percentDecode(secret)]),
    ...(page && { revision: percentDecode(page[2] ?? ''), folder: '', ambiguous: true }),
  };
}

function invalid(problem: string): CrashtestError {
  return new CrashtestError('bad-git-url', `The git URL ${problem}.`, {
    next: 'Write it like https://host/owner/repo.git#revision:folder, where the part from # is optional.',
  });
}
