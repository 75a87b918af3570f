import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { readRegular, realPath } from '../../system/files.ts';
import { parseObject } from '../json.ts';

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
  const state = resolve(process.env.CLAUDE_CONFIG_DIR || homedir(), '.claude.json');
  const value = readJson<{ primaryApiKey?: unknown }>(state)?.primaryApiKey;
  if (typeof value !== 'string' || !value) return undefined;
  return { source: state, key: { variable: 'ANTHROPIC_API_KEY', value } };
}

/** As in Claude Code, the `env` of the user's settings beats the environment. */
export function userVariable(name: string): { source: string; value: string } | undefined {
  const settings = join(configFolder(), 'settings.json');
  const kept = readJson<{ env?: Record<string, unknown> }>(settings)?.env?.[name];
  if (typeof kept === 'string' && kept) return { source: settings, value: kept };
  const value = process.env[name];
  return value ? { source: name, value } : undefined;
}

export function loginProblem(): string {
  return (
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
  return parseObject<T>(readRegular(realPath(path) ?? path, 64 * 1024 * 1024)?.toString());
}
