import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { parse } from 'smol-toml';
import { checkServer, isSameServer, refuseSetup } from '../routing.ts';
import { readDotenv, readSettings } from '../user-files.ts';

export const API = 'https://api.openai.com/v1';
export const CHATGPT = 'https://chatgpt.com/backend-api';

/** The server that the user's own Codex asks. */
export interface Provider {
  /** Left out for OpenAI's own. */
  baseUrl?: string | undefined;
  /** Added to each request's address, such as Azure's `api-version`. */
  query?: Record<string, string> | undefined;
  /** Whether it receives CODEX_API_KEY or the stored login. */
  takesLogin: boolean;
  /** A key that is only for this provider, and where that was found. */
  key?: string | undefined;
  source?: string | undefined;
  /** Whether a ChatGPT sign-in would be used with another server than ChatGPT's. */
  movesChatGpt: boolean;
}

interface Config {
  profile?: string;
  profiles?: Record<string, Config>;
  openai_base_url?: unknown;
  chatgpt_base_url?: unknown;
  model_provider?: string;
  model_providers?: Record<string, Entry>;
}

interface Entry {
  base_url?: unknown;
  query_params?: Record<string, string>;
  requires_openai_auth?: boolean;
  env_key?: string;
  experimental_bearer_token?: string;
}

/** Other ways in which a provider can log in or route. */
const NOT_FOLLOWED = ['auth', 'aws', 'gateway_oauth', 'http_headers', 'env_http_headers'];

export const OTHER_WAY = 'Name a server with --base-url, and put its key, if it needs one, in CODEX_API_KEY.';

export function userFile(name: string): string {
  return resolve(process.env.CODEX_HOME || join(homedir(), '.codex'), name);
}

/** As in Codex, the `.env` in its folder beats the environment. */
export function findVariable(name: string): string | undefined {
  return (readDotenv(userFile('.env'), name) ?? process.env[name]) || undefined;
}

/** Codex takes no address from OPENAI_BASE_URL. */
export function findProvider(): Provider {
  const file = userFile('config.toml');
  const config = withProfile(readSettings<Config>(file, parse), file);
  const { model_provider: id = 'openai', openai_base_url: url, chatgpt_base_url: chatGpt } = config;
  const movesChatGpt = Boolean(chatGpt) && !isSameServer(String(chatGpt), CHATGPT);
  if (id === 'openai') {
    const baseUrl = url ? checkServer(url, `openai_base_url in ${file}`) : API;
    return { baseUrl: isSameServer(baseUrl, API) ? undefined : baseUrl, takesLogin: true, movesChatGpt };
  }

  const entry = config.model_providers?.[id];
  const name = `the provider "${id}" in ${file}`;
  if (!entry?.base_url) throw refuseSetup(`${name} has no base_url`, OTHER_WAY);
  const field = NOT_FOLLOWED.find((each) => Object.hasOwn(entry, each));
  if (field) throw refuseSetup(`${name} uses ${field}`, OTHER_WAY);
  const { env_key: variable, experimental_bearer_token: token } = entry;
  const key = variable ? findVariable(variable) : token;
  if (variable && !key) throw refuseSetup(`${name} takes its key from ${variable}, which is not set`, 'Set it.');
  return {
    baseUrl: checkServer(entry.base_url, `the base_url of ${name}`),
    query: entry.query_params,
    takesLogin: !key && entry.requires_openai_auth === true,
    key,
    source: key && (variable ?? file),
    movesChatGpt,
  };
}

/** Older versions of Codex choose a profile in the file. Newer ones do so only by a flag. */
function withProfile(config: Config, file: string): Config {
  if (config.profile === undefined) return config;
  const profile = config.profiles?.[config.profile];
  if (!profile) throw refuseSetup(`${file} chooses a profile that it does not define`, 'Remove its `profile` line.');
  return { ...config, ...profile };
}
