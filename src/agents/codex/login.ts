import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { readRegular, realPath } from '../../system/files.ts';
import type { Login } from '../agent.ts';
import { parseObject } from '../json.ts';

/** At most one is set. Neither is, for a server that needs no key. */
export interface Credentials {
  key?: string | undefined;
  /** The real path of the user's `auth.json`. */
  loginFile?: string | undefined;
}

const HARMLESS_FIELDS = ['auth_mode', 'last_refresh'];

function loginPath(): string {
  return resolve(process.env.CODEX_HOME || join(homedir(), '.codex'), 'auth.json');
}

/**
 * As in `codex exec`, CODEX_API_KEY beats a stored login. OPENAI_API_KEY is often set for other tools, so it comes
 * last, except with the user's own server, which is more likely to expect a key than a ChatGPT token.
 */
export function findCredentials(ownServer: boolean): Credentials {
  const { CODEX_API_KEY, OPENAI_API_KEY } = process.env;
  const preferred = CODEX_API_KEY || (ownServer && OPENAI_API_KEY);
  if (preferred) return { key: preferred };
  const loginFile = realPath(loginPath());
  return secretsOf({ loginFile }).length > 0 ? { loginFile } : { key: OPENAI_API_KEY || undefined };
}

export function describeLogin(ownServer: boolean): Login {
  const { key, loginFile } = findCredentials(ownServer);
  if (key) return { source: key === process.env.CODEX_API_KEY ? 'CODEX_API_KEY' : 'OPENAI_API_KEY' };
  if (loginFile) return { source: loginPath() };
  return ownServer ? { source: 'no key' } : { problem: loginProblem() };
}

export function loginProblem(): string {
  return (
    `Codex has no login in ${loginPath()}. Run \`codex login\`, or set CODEX_API_KEY or OPENAI_API_KEY. ` +
    'A login in the system keyring can\'t be used: set cli_auth_credentials_store = "file" in Codex\'s config.toml ' +
    'and log in again.'
  );
}

/** Read afresh each time, because Codex rewrites the file when it refreshes a token. */
export function secretsOf({ key, loginFile }: Credentials): string[] {
  if (key) return [key];
  return loginFile ? stringsIn(parseObject(readRegular(loginFile, 1024 * 1024)?.toString())) : [];
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return value === '' ? [] : [value];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([name, inner]) => (HARMLESS_FIELDS.includes(name) ? [] : stringsIn(inner)));
}
