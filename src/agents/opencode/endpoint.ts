import type { AgentOptions } from '../agent.ts';
import { isSameServer, tryFollowing } from '../routing.ts';
import {
  type Credentials,
  checkNoRemoteSettings,
  findCredentials,
  findKeyIn,
  listKeyVariables,
  listLoggedIn,
  loginPath,
} from './login.ts';
import { LOCAL, PROVIDERS } from './providers.ts';
import { findServer, isEnabled, readOverrides, readUserConfig, type UserConfig } from './user-config.ts';

export interface Access extends Credentials {
  /** Left out when the user named none and is logged in to none. */
  provider?: string | undefined;
  /** Without the provider's name. Left out for OpenCode's own choice. */
  model?: string | undefined;
  /** The package that speaks that server's protocol, where the user's settings name one. */
  npm?: string | undefined;
}

/** Another server than the user's gets only a key from the environment, and never a stored login. */
export function chooseEndpoint({ model: asked, baseUrl }: AgentOptions): Access | { problem: string } {
  const { found: own, problem = '' } = tryFollowing(() => followUser(asked));
  if (baseUrl === undefined) return own ? checkLogin(own) : { problem };
  const [prefix = '', rest] = splitModel(asked);
  if (own?.source && own.provider === prefix && own.baseUrl && isSameServer(baseUrl, own.baseUrl)) return own;
  // A local server's own model names often have a slash in them.
  const named = prefix === LOCAL || PROVIDERS.has(prefix);
  const provider = named ? prefix : LOCAL;
  const model = named ? rest : (asked ?? 'default');
  return checkLogin({ provider, model, baseUrl, ...findKeyIn(listKeyVariables(provider)) });
}

function followUser(asked: string | undefined): Access {
  checkNoRemoteSettings();
  const config = readUserConfig();
  const [prefix, rest] = splitModel(asked);
  const [usual, usualModel] = splitModel(config.model);
  // The key of a user who works through a gateway is often in a vendor's variable, so that vendor is not the default.
  const gateway = [usual, ...(usual ? [] : customProviders(config))].find((id) => id && findServer(config, id));
  const provider = prefix ?? gateway ?? listLoggedIn().find((id) => isEnabled(config, id));
  const model = rest ?? asked ?? (gateway && (usualModel ?? Object.keys(config.provider?.[gateway]?.models ?? {})[0]));
  if (!provider) return { model };
  const overrides = readOverrides(config, provider);
  return { provider, model, baseUrl: overrides.baseUrl, npm: overrides.npm, ...findCredentials(provider, overrides) };
}

function customProviders(config: UserConfig): string[] {
  const custom = Object.entries(config.provider ?? {}).filter(([id]) => !PROVIDERS.has(id) && isEnabled(config, id));
  return custom.flatMap(([id, entry]) => (entry?.options?.apiKey || entry?.env ? [id] : []));
}

function splitModel(name: string | undefined): (string | undefined)[] {
  return /^([^/]+)\/(.+)$/.exec(name ?? '')?.slice(1) ?? [];
}

function checkLogin(endpoint: Access): Access | { problem: string } {
  const { provider, source, baseUrl } = endpoint;
  if (source || (baseUrl && !PROVIDERS.has(provider ?? ''))) return endpoint;
  // OpenCode itself refuses such a provider, with no request, unless its variables are there.
  if (provider && !PROVIDERS.has(provider)) return { ...endpoint, source: 'the variables passed with --env' };
  const [variable] = provider ? listKeyVariables(provider) : ["a provider's key, such as ANTHROPIC_API_KEY"];
  const remedy = `Run \`opencode auth login\`${variable ? `, or set ${variable}` : ''}.`;
  return { problem: `OpenCode has no login${provider ? ` for ${provider}` : ''} in ${loginPath()}. ${remedy}` };
}

/** A subscription's token is refreshed by its vendor, whatever the server. */
export function listUrls({ provider = '', baseUrl, subscription }: Access): readonly string[] {
  const vendor = PROVIDERS.get(provider)?.endpoints ?? [];
  return baseUrl ? [baseUrl, ...(subscription ? vendor : [])] : vendor;
}
