import { CrashtestError } from '../../system/errors.ts';
import type { AgentOptions, Login, Script } from '../agent.ts';
import { isSameServer, tryFollowing } from '../routing.ts';
import { serveLoopback } from '../scripted/loopback.ts';
import {
  type Credentials,
  checkNoRemoteSettings,
  findCredentials,
  findKeyIn,
  loginPath,
  providersWithLogin,
  variablesOf,
} from './login.ts';
import { LOCAL, PROVIDERS } from './providers.ts';
import { scriptedModel } from './scripted-model.ts';
import { isEnabled, overridesOf, readUserConfig, serverOf, type UserConfig } from './user-config.ts';

/** Where OpenCode sends its model requests, and as whom. */
export interface Endpoint extends Credentials {
  /** Left out when the user named none and is logged in to none. */
  provider?: string | undefined;
  /** Without the provider's name. Left out for OpenCode's own choice. */
  model?: string | undefined;
  /** Left out for the provider's own server. */
  baseUrl?: string | undefined;
  /** The package that speaks that server's protocol, where the user's settings name one. */
  npm?: string | undefined;
  /** Why the user's set-up can't be followed. Nothing else is set then. */
  problem?: string | undefined;
  close?(): Promise<void>;
}

export function checkBaseUrl(baseUrl: string | undefined): void {
  if (baseUrl === undefined || (/^https?:\/\//i.test(baseUrl) && URL.canParse(baseUrl))) return;
  throw new CrashtestError('bad-base-url', 'The base URL is not an http or https address.', {
    next: 'Give the address under which the server has /chat/completions, such as http://localhost:11434/v1.',
  });
}

/** Another server than the user's gets only a key from the environment, and never a stored login. */
export function chooseEndpoint({ model: asked, baseUrl }: AgentOptions): Endpoint {
  const { found: own, problem } = tryFollowing(() => followUser(asked));
  if (baseUrl === undefined) return own ?? { problem };
  const [prefix = '', rest] = splitModel(asked);
  if (own?.source && own.provider === prefix && own.baseUrl && isSameServer(baseUrl, own.baseUrl)) return own;
  // A local server's own model names often have a slash in them.
  const named = prefix === LOCAL || PROVIDERS.has(prefix);
  const provider = named ? prefix : LOCAL;
  return { provider, model: named ? rest : (asked ?? 'default'), baseUrl, ...findKeyIn(variablesOf(provider)) };
}

function followUser(asked: string | undefined): Endpoint {
  checkNoRemoteSettings();
  const config = readUserConfig();
  const [prefix, rest] = splitModel(asked);
  const [usual, usualModel] = splitModel(config.model);
  // The key of a user who works through a gateway is often in a vendor's variable, so that vendor is not the default.
  const gateway = [usual, ...(usual ? [] : customProviders(config))].find((id) => id && serverOf(config, id));
  const provider = prefix ?? gateway ?? providersWithLogin().find((id) => isEnabled(config, id));
  const model = rest ?? asked ?? (gateway && (usualModel ?? Object.keys(config.provider?.[gateway]?.models ?? {})[0]));
  if (!provider) return { model };
  const overrides = overridesOf(config, provider);
  return { provider, model, baseUrl: overrides.baseUrl, npm: overrides.npm, ...findCredentials(provider, overrides) };
}

function customProviders(config: UserConfig): string[] {
  const custom = Object.entries(config.provider ?? {}).filter(([id]) => !PROVIDERS.has(id) && isEnabled(config, id));
  return custom.flatMap(([id, entry]) => (entry?.options?.apiKey || entry?.env ? [id] : []));
}

function splitModel(name: string | undefined): (string | undefined)[] {
  return /^([^/]+)\/(.+)$/.exec(name ?? '')?.slice(1) ?? [];
}

export async function serveScript(script: Script, skill: string | undefined, timeoutMs: number): Promise<Endpoint> {
  const { origin, key, close } = await serveLoopback(scriptedModel(script, skill, timeoutMs));
  return { provider: LOCAL, model: 'scripted', baseUrl: `${origin}/v1`, source: 'a made-up key', key, close };
}

export function loginOf({ provider, source, baseUrl, problem }: Endpoint): Login {
  if (problem) return { problem };
  if (source) return { source };
  if (baseUrl && !PROVIDERS.has(provider ?? '')) return { source: 'no key' };
  // OpenCode itself refuses such a provider, with no request, unless its variables are there.
  if (provider && !PROVIDERS.has(provider)) return { source: 'the variables passed with --env' };
  const [variable] = provider ? variablesOf(provider) : ["a provider's key, such as ANTHROPIC_API_KEY"];
  const remedy = `Run \`opencode auth login\`${variable ? `, or set ${variable}` : ''}.`;
  return { problem: `OpenCode has no login${provider ? ` for ${provider}` : ''} in ${loginPath()}. ${remedy}` };
}

/** A subscription's token is refreshed by its vendor, whatever the server. */
export function reachOf({ provider = '', baseUrl, subscription }: Endpoint): readonly string[] {
  const vendor = PROVIDERS.get(provider)?.endpoints ?? [];
  return baseUrl ? [baseUrl, ...(subscription ? vendor : [])] : vendor;
}
