import { realPath } from '../../system/files.ts';
import type { AgentOptions } from '../agent.ts';
import type { Endpoint } from '../cli/adapter.ts';
import { isSameServer, refuseSetup, tryFollowing } from '../routing.ts';
import { readUserJson } from '../user-files.ts';
import { API, CHATGPT, findProvider, findVariable, OTHER_WAY, type Provider, userFile } from './provider.ts';

export type Access = Endpoint & Pick<Provider, 'query'>;

const TOKEN_REFRESH = 'https://auth.openai.com/oauth/token';

const HARMLESS_FIELDS = ['auth_mode', 'last_refresh'];

const loginPath = (): string => userFile('auth.json');

/** As in `codex exec`, CODEX_API_KEY beats a stored login. Another server than the user's gets no stored login. */
export function findCredentials(otherServer: boolean): Endpoint {
  const source = ['CODEX_API_KEY', ...(otherServer ? ['OPENAI_API_KEY'] : [])].find((name) => process.env[name]);
  if (source) return { source, key: process.env[source] };
  const loginFile = otherServer ? undefined : realPath(loginPath());
  return listSecrets({ loginFile }).length > 0 ? { source: loginPath(), loginFile } : {};
}

export function chooseEndpoint({ baseUrl }: AgentOptions): Access | { problem: string } {
  const { found: own = {}, problem } = tryFollowing(followUser);
  if (baseUrl === undefined) return own.source || own.baseUrl ? own : { problem: problem ?? explainNoLogin() };
  return own.source && isSameServer(baseUrl, own.baseUrl ?? API) ? own : { baseUrl, ...findCredentials(true) };
}

/** All that Codex needs to reach. A stored login is either a key or a ChatGPT sign-in, whose token expires. */
export function listUrls({ baseUrl, loginFile }: Endpoint): string[] {
  if (!loginFile) return [baseUrl ?? API];
  return baseUrl ? [baseUrl, TOKEN_REFRESH] : [API, CHATGPT, TOKEN_REFRESH];
}

function followUser(): Access {
  const { takesLogin, movesChatGpt, ...provider } = findProvider();
  if (!takesLogin) return provider;
  const credentials = findCredentials(false);
  if (movesChatGpt && readUserJson(credentials.loginFile)?.tokens) {
    throw refuseSetup(`${userFile('config.toml')} sets chatgpt_base_url`, OTHER_WAY);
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
  throw refuseSetup('OPENAI_API_KEY is for the server in OPENAI_BASE_URL, which Codex ignores', next);
}

function explainNoLogin(): string {
  return (
    `Codex has no login in ${loginPath()}. Run \`codex login\`, or set CODEX_API_KEY or OPENAI_API_KEY. ` +
    'A login in the system keyring can\'t be used: set cli_auth_credentials_store = "file" in Codex\'s config.toml ' +
    'and log in again.'
  );
}

export function listSecrets({ key, loginFile }: Endpoint): string[] {
  return key ? [key] : collectStrings(readUserJson(loginFile));
}

function collectStrings(value: unknown): string[] {
  if (typeof value === 'string') return value === '' ? [] : [value];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([name, inner]) =>
    HARMLESS_FIELDS.includes(name) ? [] : collectStrings(inner),
  );
}
