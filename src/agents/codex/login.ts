import { readRegular, realPath } from '../../system/files.ts';
import type { Login } from '../agent.ts';
import { parseObject } from '../json.ts';
import { isSameServer, refusal, tryFollowing } from '../routing.ts';
import { API, findProvider, findVariable, OTHER_WAY, userFile } from './provider.ts';

/** At most one is set. Neither is, for a server that needs no key. */
export interface Credentials {
  key?: string | undefined;
  /** The real path of the user's `auth.json`. */
  loginFile?: string | undefined;
}

/** A server, and the credentials that are meant for it. */
export interface Access extends Credentials {
  /** Left out for Codex's own provider. */
  baseUrl?: string | undefined;
  query?: Record<string, string> | undefined;
  /** A variable's name or a file's path. */
  source?: string | undefined;
}

const HARMLESS_FIELDS = ['auth_mode', 'last_refresh'];

const loginPath = (): string => userFile('auth.json');

/** As in `codex exec`, CODEX_API_KEY beats a stored login. Another server than the user's gets no stored login. */
export function findCredentials(otherServer: boolean): Credentials & Pick<Access, 'source'> {
  const source = ['CODEX_API_KEY', ...(otherServer ? ['OPENAI_API_KEY'] : [])].find((name) => process.env[name]);
  if (source) return { source, key: process.env[source] };
  const loginFile = otherServer ? undefined : realPath(loginPath());
  return secretsOf({ loginFile }).length > 0 ? { source: loginPath(), loginFile } : {};
}

/** With no `chosenUrl`, a set-up that can't be followed gives neither a server nor credentials. */
export function findAccess(chosenUrl: string | undefined): Access {
  const own = tryFollowing(followUser).found ?? {};
  if (chosenUrl === undefined || (own.source && isSameServer(chosenUrl, own.baseUrl ?? API))) return own;
  return { baseUrl: chosenUrl, ...findCredentials(true) };
}

function followUser(): Access {
  const { takesLogin, movesChatGpt, ...provider } = findProvider();
  if (!takesLogin) return provider;
  const credentials = findCredentials(false);
  if (movesChatGpt && readLogin(credentials.loginFile)?.tokens) {
    throw refusal(`${userFile('config.toml')} sets chatgpt_base_url`, OTHER_WAY);
  }
  return { ...provider, ...(credentials.source ? credentials : findSharedKey(provider.baseUrl)) };
}

/** Codex doesn't read OPENAI_API_KEY. Other tools send it to OPENAI_BASE_URL, so that is the server it belongs to. */
function findSharedKey(baseUrl: string | undefined): Access {
  const key = process.env.OPENAI_API_KEY;
  if (!key) return {};
  if (isSameServer(findVariable('OPENAI_BASE_URL') ?? API, baseUrl ?? API)) return { source: 'OPENAI_API_KEY', key };
  if (baseUrl) return {};
  const next = `Pass that address as --base-url, or set it as openai_base_url in ${userFile('config.toml')}.`;
  throw refusal('OPENAI_API_KEY is for the server in OPENAI_BASE_URL, which Codex ignores', next);
}

export function describeLogin(otherServer: boolean): Login {
  const { source, baseUrl }: Access = otherServer ? findCredentials(true) : findAccess(undefined);
  if (source) return { source };
  return otherServer || baseUrl ? { source: 'no key' } : { problem: loginProblem() };
}

export function loginProblem(): string {
  return (
    tryFollowing(followUser).problem ??
    `Codex has no login in ${loginPath()}. Run \`codex login\`, or set CODEX_API_KEY or OPENAI_API_KEY. ` +
      'A login in the system keyring can\'t be used: set cli_auth_credentials_store = "file" in Codex\'s config.toml ' +
      'and log in again.'
  );
}

/** Read afresh each time, because Codex rewrites the file when it refreshes a token. */
export function secretsOf({ key, loginFile }: Credentials): string[] {
  if (key) return [key];
  return stringsIn(readLogin(loginFile));
}

function readLogin(loginFile: string | undefined): { tokens?: unknown } | undefined {
  return parseObject(loginFile && readRegular(loginFile, 1024 * 1024)?.toString());
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return value === '' ? [] : [value];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([name, inner]) => (HARMLESS_FIELDS.includes(name) ? [] : stringsIn(inner)));
}
