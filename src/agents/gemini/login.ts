import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseEnv } from 'node:util';
import { decodeText } from '../../skills/text.ts';
import { readRegular, realPath } from '../../system/files.ts';
import { parseObject } from '../json.ts';

export const KEY_VARIABLE = 'GEMINI_API_KEY';
export const LOGIN_FILE = 'oauth_creds.json';

const TOKEN_FIELDS = ['access_token', 'refresh_token', 'id_token', 'client_secret', 'private_key'];

/** Either `key` or `loginFile` is set. */
export interface Credentials {
  /** A variable's name or a file's path. */
  source: string;
  key?: string | undefined;
  /** The real path of the user's Google login. */
  loginFile?: string | undefined;
  /** The Cloud project that a Workspace account's login needs. */
  project?: string | undefined;
}

/** A key beats a Google login, unless the user chose that login in Gemini CLI. */
export function findCredentials(): Credentials | undefined {
  // The file may hold comments, so it isn't parsed.
  const choseGoogle = /^[^/\n]*"selectedType"\s*:\s*"oauth-personal"/m.test(textOf(userFile('settings.json')));
  return choseGoogle ? (findGoogleLogin() ?? findKey()) : (findKey() ?? findGoogleLogin());
}

export function findKey(): Credentials | undefined {
  const found = findVariable(KEY_VARIABLE);
  return found && { source: found.source, key: found.value };
}

export function loginProblem(): string {
  return (
    `Gemini CLI has no login in ${userFile(LOGIN_FILE)}. Run \`gemini\` and sign in with Google, or set ` +
    `${KEY_VARIABLE}, in your environment or in ${userFile('.env')}. A login or key in the system keychain can't be used.`
  );
}

export function tokensIn(loginFile: string): string[] {
  const login = parseObject<Record<string, unknown>>(textOf(loginFile)) ?? {};
  return TOKEN_FIELDS.map((field) => login[field]).filter((value) => typeof value === 'string');
}

function findGoogleLogin(): Credentials | undefined {
  const source = userFile(LOGIN_FILE);
  const loginFile = realPath(source);
  if (!loginFile || tokensIn(loginFile).length === 0) return undefined;
  const project = findVariable('GOOGLE_CLOUD_PROJECT') ?? findVariable('GOOGLE_CLOUD_PROJECT_ID');
  return { source, loginFile, project: project?.value };
}

function findVariable(name: string): { source: string; value: string } | undefined {
  const value = process.env[name];
  if (value) return { source: name, value };
  const source = userFile('.env');
  const stored = (parseEnv(textOf(source)) as NodeJS.Dict<string>)[name];
  return stored ? { source, value: stored } : undefined;
}

function userFile(name: string): string {
  return resolve(process.env.GEMINI_CLI_HOME || homedir(), join('.gemini', name));
}

function textOf(path: string): string {
  const bytes = readRegular(realPath(path) ?? path, 1024 * 1024);
  return bytes ? decodeText(bytes) : '';
}
