import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { AgentOptions } from '../agent.ts';
import type { Endpoint } from '../cli/adapter.ts';
import { checkBaseUrl, checkServer, isSameServer, refuseSetup, tryFollowing } from '../routing.ts';
import { readSettings, readUserJson } from '../user-files.ts';

/** In Claude Code's own order of preference. */
export const KEY_VARIABLES = ['ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_API_KEY', 'CLAUDE_CODE_OAUTH_TOKEN'] as const;

export interface Access extends Endpoint {
  /** The variable that carries `key`, if that is not ANTHROPIC_API_KEY. */
  variable?: string;
}

const MODEL_URL = 'https://api.anthropic.com';
const REFRESH_URL = 'https://platform.claude.com';

/** Claude Code sends nothing without a key, even to a server that wants none. */
const NO_KEY: Access = { key: 'none' };

export const BASE_URL_ADVICE =
  'Set --base-url or ANTHROPIC_BASE_URL to a server that has /v1/messages, such as http://localhost:11434.';

/** Claude Code adds `/v1` itself and other agents don't, and one `--base-url` should serve them all. */
const trimVersion = (url: string): string => url.replace(/(\/v1)?\/*$/, '');

export const LOGIN_FILE = '.credentials.json';

const SECRET_FIELD = /token$|secret|key$/i;

/** Each sends Claude Code's requests to another company's service, or to a gateway with its own sign-in. */
const SWITCHES = ['BEDROCK', 'VERTEX', 'FOUNDRY', 'MANTLE', 'ANTHROPIC_AWS', 'ANTHROPIC_GOOGLE_CLOUD', 'GATEWAY'];

const OTHER_ROUTES = ['ANTHROPIC_UNIX_SOCKET', 'ANTHROPIC_PROFILE', 'CLAUDE_CODE_CUSTOM_OAUTH_URL'];

interface Settings {
  env?: Record<string, unknown>;
  apiKeyHelper?: unknown;
  primaryApiKey?: unknown;
}

const settingsPath = (): string => join(configFolder(), 'settings.json');
export const statePath = (): string => resolve(process.env.CLAUDE_CONFIG_DIR || homedir(), '.claude.json');

export function chooseEndpoint({ baseUrl }: AgentOptions): Access | { problem: string } {
  const { problem } = tryFollowing(checkSetup);
  const own = problem ? undefined : findUserEndpoint();
  if (baseUrl === undefined) return own ?? { problem: problem ?? explainNoLogin() };
  if (own && isSameServer(baseUrl, own.baseUrl ?? MODEL_URL)) return own;
  return { baseUrl: trimVersion(baseUrl), ...(findKeyInEnvironment() ?? NO_KEY) };
}

/** The server and login that the user's own settings name. */
export function findUserEndpoint(): Access | undefined {
  return tryFollowing(() => {
    const url = findVariable('ANTHROPIC_BASE_URL')?.value;
    checkBaseUrl(url, BASE_URL_ADVICE);
    return url === undefined ? findCredentials() : { baseUrl: trimVersion(url), ...(findCredentials() ?? NO_KEY) };
  }).found;
}

export function listUrls({ baseUrl, loginFile }: Access): string[] {
  return [baseUrl ?? MODEL_URL, ...(loginFile ? [REFRESH_URL] : [])];
}

/** Refuses a set-up in which the user's own Claude Code would use another server or login than a trial. */
function checkSetup(): void {
  const switches = SWITCHES.map((name) => `CLAUDE_CODE_USE_${name}`);
  const isOn = (name: string): boolean => /^(1|true|yes|on)$/i.test(findVariable(name)?.value.trim() ?? '');
  const route = switches.find(isOn) ?? OTHER_ROUTES.find(findVariable);
  if (route) {
    const source = findVariable(route)?.source;
    const next = 'Unset it, or name a server with --base-url and put its key in ANTHROPIC_API_KEY.';
    throw refuseSetup(`${route} is set in ${source === route ? 'the environment' : source}`, next);
  }
  const url = findVariable('ANTHROPIC_BASE_URL');
  if (url) checkServer(url.value, 'ANTHROPIC_BASE_URL');
  const hasKey = findVariable('ANTHROPIC_AUTH_TOKEN') ?? findVariable('ANTHROPIC_API_KEY');
  if (!hasKey && readSettings<Settings>(settingsPath(), JSON.parse).apiKeyHelper) {
    throw refuseSetup(`${settingsPath()} uses apiKeyHelper`, 'Put the key that it prints in ANTHROPIC_API_KEY.');
  }
}

/** All that another server than the user's may get: no stored login, and no subscription's token. */
function findKeyInEnvironment(): Access | undefined {
  const variable = KEY_VARIABLES.find((name) => name !== 'CLAUDE_CODE_OAUTH_TOKEN' && process.env[name]);
  return variable && { source: variable, variable, key: process.env[variable] };
}

function findCredentials(): Access | undefined {
  for (const variable of KEY_VARIABLES) {
    const found = findVariable(variable);
    if (found) return { source: found.source, variable, key: found.value };
  }
  const loginFile = join(configFolder(), LOGIN_FILE);
  // The file also holds the logins of MCP servers, so it can exist without one for Claude.
  if (readUserJson<{ claudeAiOauth?: { accessToken?: string } }>(loginFile)?.claudeAiOauth?.accessToken) {
    return { source: loginFile, loginFile };
  }
  const state = statePath();
  const value = readSettings<Settings>(state, JSON.parse).primaryApiKey;
  if (typeof value !== 'string' || !value) return undefined;
  return { source: state, key: value };
}

/** As in Claude Code, the `env` of the user's settings beats the environment, even with an empty value. */
function findVariable(name: string): { source: string; value: string } | undefined {
  for (const source of [settingsPath(), statePath()]) {
    const kept = readSettings<Settings>(source, JSON.parse).env?.[name];
    if (kept !== undefined && kept !== null) return kept === '' ? undefined : { source, value: String(kept) };
  }
  const value = process.env[name];
  return value ? { source: name, value } : undefined;
}

function explainNoLogin(): string {
  return (
    `Claude Code has no login in ${join(configFolder(), LOGIN_FILE)}. Run \`claude auth login\`, or set ` +
    "ANTHROPIC_API_KEY. A login in the macOS keychain can't be used: run `claude setup-token` and set " +
    'CLAUDE_CODE_OAUTH_TOKEN.'
  );
}

export function listSecrets({ key, loginFile }: Access): string[] {
  return [...(key ? [key] : []), ...collectSecrets(readUserJson(loginFile))];
}

function collectSecrets(value: unknown): string[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([name, inner]) => {
    return typeof inner === 'string' && SECRET_FIELD.test(name) ? [inner] : collectSecrets(inner);
  });
}

export function configFolder(): string {
  return resolve(process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'));
}
