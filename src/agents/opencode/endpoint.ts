import { CrashtestError } from '../../system/errors.ts';
import type { AgentOptions, Login, Script } from '../agent.ts';
import { serveLoopback } from '../scripted/loopback.ts';
import { type Credentials, findCredentials, loginPath, providersWithLogin, variablesOf } from './login.ts';
import { LOCAL, PROVIDERS } from './providers.ts';
import { scriptedModel } from './scripted-model.ts';

/** Where OpenCode sends its model requests, and as whom. */
export interface Endpoint extends Credentials {
  /** Left out when the user named none and is logged in to none. */
  provider?: string | undefined;
  /** Without the provider's name. Left out for OpenCode's own choice. */
  model?: string | undefined;
  /** Left out for the provider's own server. */
  baseUrl?: string | undefined;
  close?(): Promise<void>;
}

export function checkBaseUrl(baseUrl: string | undefined): void {
  if (baseUrl === undefined || (/^https?:\/\//i.test(baseUrl) && URL.canParse(baseUrl))) return;
  throw new CrashtestError('bad-base-url', 'The base URL is not an http or https address.', {
    next: 'Give the address under which the server has /chat/completions, such as http://localhost:11434/v1.',
  });
}

export function chooseEndpoint({ model: asked, baseUrl }: AgentOptions): Endpoint {
  const [, prefix, rest] = /^([^/]+)\/(.+)$/.exec(asked ?? '') ?? [];
  // A local server's own model names often have a slash in them.
  const named = prefix !== undefined && (baseUrl === undefined || prefix === LOCAL || PROVIDERS.has(prefix));
  const provider = named ? prefix : baseUrl ? LOCAL : providersWithLogin()[0];
  const model = named ? rest : (asked ?? (baseUrl && 'default'));
  return { provider, model, baseUrl, ...(provider && findCredentials(provider, baseUrl !== undefined)) };
}

export async function serveScript(script: Script, skill: string | undefined, timeoutMs: number): Promise<Endpoint> {
  const { origin, key, close } = await serveLoopback(scriptedModel(script, skill, timeoutMs));
  return { provider: LOCAL, model: 'scripted', baseUrl: `${origin}/v1`, source: 'a made-up key', key, close };
}

export function loginOf({ provider, source, baseUrl }: Endpoint): Login {
  if (source) return { source };
  if (provider === LOCAL && baseUrl) return { source: 'no key' };
  // OpenCode itself refuses such a provider, with no request, unless its variables are there.
  if (provider && !PROVIDERS.has(provider)) return { source: 'the variables passed with --env' };
  const [variable] = provider ? variablesOf(provider) : ["a provider's key, such as ANTHROPIC_API_KEY"];
  const remedy = `Run \`opencode auth login\`${variable ? `, or set ${variable}` : ''}.`;
  return { problem: `OpenCode has no login${provider ? ` for ${provider}` : ''} in ${loginPath()}. ${remedy}` };
}

export function reachOf({ provider = '', baseUrl }: Endpoint): readonly string[] {
  return baseUrl ? [baseUrl] : (PROVIDERS.get(provider)?.endpoints ?? []);
}
