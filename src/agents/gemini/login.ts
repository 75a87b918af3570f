import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { realPath, statOf } from '../../system/files.ts';
import { parseObject } from '../json.ts';
import { checkServer, refusal, tryFollowing } from '../routing.ts';
import { parseJsonc, readDotenv, readSettings, readUserFile } from '../user-files.ts';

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

/** A server, and the credentials that are meant for it. */
export interface Access extends Credentials {
  /** Left out for Google's own servers. */
  baseUrl?: string | undefined;
}

interface Settings {
  security?: { auth?: { selectedType?: string } };
  /** Where older versions keep it. */
  selectedAuthType?: string;
}

/** Gemini CLI won't start without a key, even for a server that needs none. */
export const NO_KEY: Credentials = { source: 'no key', key: 'none' };

const GOOGLE = 'oauth-personal';

const OTHER_WAY = `Name a server with --base-url, and put its key, if it needs one, in ${KEY_VARIABLE}.`;

/** What the user's own Gemini CLI would use. A key beats a Google login, unless the user chose that login. */
export function followUser(): Access | undefined {
  const type = findChosenType();
  if (type && ![GOOGLE, 'gemini-api-key', 'gateway'].includes(type)) {
    throw refusal(`Gemini CLI is set to log in with ${type}`, OTHER_WAY);
  }
  return type === GOOGLE ? (findGoogleLogin() ?? findKey()) : (findKey() ?? findGoogleLogin());
}

function findChosenType(): string | undefined {
  const { security, selectedAuthType } = readSettings<Settings>(userFile('settings.json'), parseJsonc);
  const chosen = security?.auth?.selectedType || selectedAuthType;
  if (chosen) return chosen;
  if (findVariable('GOOGLE_GENAI_USE_GCA')?.value === 'true') return GOOGLE;
  return findVariable('GOOGLE_GENAI_USE_VERTEXAI')?.value === 'true' ? 'vertex-ai' : undefined;
}

function findKey(): Access | undefined {
  const found = findVariable(KEY_VARIABLE);
  const key = found && { source: found.source, key: found.value };
  const url = findVariable('GOOGLE_GEMINI_BASE_URL')?.value;
  return url ? { ...(key ?? NO_KEY), baseUrl: checkServer(url, 'GOOGLE_GEMINI_BASE_URL') } : key;
}

export function loginProblem(): string {
  return (
    tryFollowing(followUser).problem ??
    `Gemini CLI has no login in ${userFile(LOGIN_FILE)}. Set ${KEY_VARIABLE}, in your environment or in ` +
      `${userFile('.env')}, or run \`gemini\` and sign in. A login or key in the system keychain can't be used.`
  );
}

export function tokensIn(loginFile: string): string[] {
  const login = parseObject<Record<string, unknown>>(tryFollowing(() => readUserFile(loginFile)).found) ?? {};
  return TOKEN_FIELDS.map((field) => login[field]).filter((value) => typeof value === 'string');
}

function findGoogleLogin(): Credentials | undefined {
  const source = userFile(LOGIN_FILE);
  const loginFile = realPath(source);
  if (!loginFile || tokensIn(loginFile).length === 0) return undefined;
  if (findVariable('CODE_ASSIST_ENDPOINT')) throw refusal('CODE_ASSIST_ENDPOINT is set', OTHER_WAY);
  const project = findVariable('GOOGLE_CLOUD_PROJECT') ?? findVariable('GOOGLE_CLOUD_PROJECT_ID');
  return { source, loginFile, project: project?.value };
}

/** As in Gemini CLI, the environment beats a `.env` file, and only the first such file counts. */
function findVariable(name: string): { source: string; value: string } | undefined {
  const file = [userFile('.env'), userFile('../.env')].find((path) => statOf(realPath(path) ?? path)?.isFile());
  const source = name in process.env ? name : file;
  const value = process.env[name] ?? (file && readDotenv(file, name));
  return source && value ? { source, value } : undefined;
}

function userFile(name: string): string {
  return resolve(process.env.GEMINI_CLI_HOME || homedir(), join('.gemini', name));
}
