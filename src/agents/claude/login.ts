import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseObject } from '../json.ts';
import { checkServer, refusal, tryFollowing } from '../routing.ts';
import { readSettings, readUserFile } from '../user-files.ts';

/** In Claude Code's own order of preference. */
export const KEY_VARIABLES = ['ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_API_KEY', 'CLAUDE_CODE_OAUTH_TOKEN'] as const;

/** One of `key` and `loginFile` is set. */
export interface Credentials {
  /** A variable's name or a file's path. */
  source: string;
  key?: { variable: (typeof KEY_VARIABLES)[number]; value: string } | undefined;
  loginFile?: string | undefined;
}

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
const statePath = (): string => resolve(process.env.CLAUDE_CONFIG_DIR || homedir(), '.claude.json');

/** Refuses a set-up in which the user's own Claude Code would use another server or login than a trial. */
export function checkSetup(): void {
  const switches = SWITCHES.map((name) => `CLAUDE_CODE_USE_${name}`);
  const isOn = (name: string): boolean => /^(1|true|yes|on)$/i.test(userVariable(name)?.value.trim() ?? '');
  const route = switches.find(isOn) ?? OTHER_ROUTES.find(userVariable);
  if (route) {
    const source = userVariable(route)?.source;
    const next = 'Unset it, or name a server with --base-url and put its key in ANTHROPIC_API_KEY.';
    throw refusal(`${route} is set in ${source === route ? 'the environment' : source}`, next);
  }
  const url = userVariable('ANTHROPIC_BASE_URL');
  if (url) checkServer(url.value, 'ANTHROPIC_BASE_URL');
  const hasKey = userVariable('ANTHROPIC_AUTH_TOKEN') ?? userVariable('ANTHROPIC_API_KEY');
  if (!hasKey && readSettings<Settings>(settingsPath(), JSON.parse).apiKeyHelper) {
    throw refusal(`${settingsPath()} uses apiKeyHelper`, 'Put the key that it prints in ANTHROPIC_API_KEY.');
  }
}

/** All that another server than the user's may get: no stored login, and no subscription's token. */
export function findKeyInEnvironment(): Credentials | undefined {
  const variable = KEY_VARIABLES.find((name) => name !== 'CLAUDE_CODE_OAUTH_TOKEN' && process.env[name]);
  return variable && { source: variable, key: { variable, value: process.env[variable] ?? '' } };
}

export function findCredentials(): Credentials | undefined {
  for (const variable of KEY_VARIABLES) {
    const found = userVariable(variable);
    if (found) return { source: found.source, key: { variable, value: found.value } };
  }
  const loginFile = join(configFolder(), LOGIN_FILE);
  // The file also holds the logins of MCP servers, so it can exist without one for Claude.
  if (readJson<{ claudeAiOauth?: { accessToken?: string } }>(loginFile)?.claudeAiOauth?.accessToken) {
    return { source: loginFile, loginFile };
  }
  const state = statePath();
  const value = readSettings<Settings>(state, JSON.parse).primaryApiKey;
  if (typeof value !== 'string' || !value) return undefined;
  return { source: state, key: { variable: 'ANTHROPIC_API_KEY', value } };
}

/** As in Claude Code, the `env` of the user's settings beats the environment, even with an empty value. */
export function userVariable(name: string): { source: string; value: string } | undefined {
  for (const source of [settingsPath(), statePath()]) {
    const kept = readSettings<Settings>(source, JSON.parse).env?.[name];
    if (kept !== undefined && kept !== null) return kept === '' ? undefined : { source, value: String(kept) };
  }
  const value = process.env[name];
  return value ? { source: name, value } : undefined;
}

export function loginProblem(): string {
  return (
    tryFollowing(checkSetup).problem ??
    `Claude Code has no login in ${join(configFolder(), LOGIN_FILE)}. Run \`claude auth login\`, or set ` +
      "ANTHROPIC_API_KEY. A login in the macOS keychain can't be used: run `claude setup-token` and set " +
      'CLAUDE_CODE_OAUTH_TOKEN.'
  );
}

/** Read afresh each time, because Claude Code rewrites the file when it refreshes a token. */
export function secretsOf({ key, loginFile }: Credentials): string[] {
  return [...(key ? [key.value] : []), ...(loginFile ? secretsIn(readJson(loginFile)) : [])];
}

function secretsIn(value: unknown): string[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([name, inner]) => {
    return typeof inner === 'string' && SECRET_FIELD.test(name) ? [inner] : secretsIn(inner);
  });
}

export function configFolder(): string {
  return resolve(process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'));
}

/** Follows links, which is how many people keep their settings. */
export function readJson<T extends object>(path: string): T | undefined {
  return parseObject<T>(tryFollowing(() => readUserFile(path)).found);
}
