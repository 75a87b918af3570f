import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { realPath, statOf } from '../../system/files.ts';
import type { AgentOptions } from '../agent.ts';
import type { Endpoint } from '../cli/adapter.ts';
import { checkServer, isSameServer, refuseSetup, tryFollowing } from '../routing.ts';
import { parseJsonc, readDotenv, readSettings, readUserJson } from '../user-files.ts';

export const KEY_VARIABLE = 'GEMINI_API_KEY';
export const LOGIN_FILE = 'oauth_creds.json';

const TOKEN_FIELDS = ['access_token', 'refresh_token', 'id_token', 'client_secret', 'private_key'];

const KEY_URL = 'https://generativelanguage.googleapis.com';

/** The model, the token's refresh and check, and the account's name. */
const LOGIN_URLS = ['cloudcode-pa', 'oauth2', 'www'].map((name) => `https://${name}.googleapis.com`);

export interface Access extends Endpoint {
  /** The Cloud project that a Workspace account's login needs. */
  project?: string | undefined;
}

interface Settings {
  security?: { auth?: { selectedType?: string } };
  /** Where older versions keep it. */
  selectedAuthType?: string;
}

/** Gemini CLI won't start without a key, even for a server that needs none. */
const NO_KEY: Access = { key: 'none' };

const GOOGLE = 'oauth-personal';

const OTHER_WAY = `Name a server with --base-url, and put its key, if it needs one, in ${KEY_VARIABLE}.`;

/** Another server than the user's gets only a key from the environment, and never a stored one or a Google login. */
export function chooseEndpoint({ baseUrl }: AgentOptions): Access | { problem: string } {
  const { found: own, problem } = tryFollowing(followUser);
  if (baseUrl === undefined) return own ?? { problem: problem ?? explainNoLogin() };
  if (own?.key && isSameServer(baseUrl, own.baseUrl ?? KEY_URL)) return own;
  const key = process.env[KEY_VARIABLE];
  return { baseUrl, ...(key ? { source: KEY_VARIABLE, key } : NO_KEY) };
}

export function listUrls({ baseUrl, loginFile }: Access): string[] {
  if (baseUrl) return [baseUrl];
  return loginFile ? LOGIN_URLS : [KEY_URL];
}

/** What the user's own Gemini CLI would use. A key beats a Google login, unless the user chose that login. */
function followUser(): Access | undefined {
  const type = findChosenType();
  if (type && ![GOOGLE, 'gemini-api-key', 'gateway'].includes(type)) {
    throw refuseSetup(`Gemini CLI is set to log in with ${type}`, OTHER_WAY);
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

function explainNoLogin(): string {
  return (
    `Gemini CLI has no login in ${userFile(LOGIN_FILE)}. Set ${KEY_VARIABLE}, in your environment or in ` +
    `${userFile('.env')}, or run \`gemini\` and sign in. A login or key in the system keychain can't be used.`
  );
}

export function readTokens(loginFile: string): string[] {
  const login = readUserJson(loginFile) ?? {};
  return TOKEN_FIELDS.map((field) => login[field]).filter((value) => typeof value === 'string');
}

function findGoogleLogin(): Access | undefined {
  const source = userFile(LOGIN_FILE);
  const loginFile = realPath(source);
  if (!loginFile || readTokens(loginFile).length === 0) return undefined;
  if (findVariable('CODE_ASSIST_ENDPOINT')) throw refuseSetup('CODE_ASSIST_ENDPOINT is set', OTHER_WAY);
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
