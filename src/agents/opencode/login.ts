import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { realPath } from '../../system/files.ts';
import type { Endpoint } from '../cli/adapter.ts';
import { refuseSetup } from '../routing.ts';
import { readUserJson } from '../user-files.ts';
import { LOCAL, PROVIDERS } from './providers.ts';
import { OTHER_WAY, type Overrides } from './user-config.ts';

export interface Credentials extends Endpoint {
  /** Whether the stored login is a subscription's, whose token expires. */
  subscription?: boolean | undefined;
}

/** `auth.json`, by provider. */
type Logins = Record<string, Record<string, unknown> | null>;

const SECRET_FIELDS = ['key', 'token', 'access', 'refresh', 'accountId'];

export function loginPath(): string {
  return resolve(process.env.XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'opencode', 'auth.json');
}

/** Those with a stored login come first: a key variable is often set for other tools. */
export function listLoggedIn(): string[] {
  const stored = Object.keys(readLogins(loginPath()));
  const known = [...PROVIDERS.keys()].filter((provider) => findCredentials(provider).source);
  return [...known.filter((provider) => stored.includes(provider)), ...known];
}

/** As in OpenCode, a key in the settings beats a stored one, and a stored login beats a variable. */
export function findCredentials(provider: string, { key, variables }: Overrides = {}): Credentials {
  const loginFile = realPath(loginPath());
  const stored = readLogins(loginFile)[provider];
  const subscription = stored?.type === 'oauth';
  if (key && !subscription) return { source: "OpenCode's settings", key };
  if (stored) return { source: loginPath(), loginFile, subscription };
  return findKeyIn(variables ?? PROVIDERS.get(provider)?.variables ?? []);
}

export function findKeyIn(variables: readonly string[]): Credentials {
  const source = variables.find((name) => process.env[name]);
  return { source, key: source && process.env[source] };
}

/** Such a login makes OpenCode download an organisation's settings, which may name any server. */
export function checkNoRemoteSettings(): void {
  if (!Object.values(readLogins(loginPath())).some((login) => login?.type === 'wellknown')) return;
  throw refuseSetup(`${loginPath()} has a login that brings settings from a server`, OTHER_WAY);
}

export function listKeyVariables(provider: string): readonly string[] {
  return PROVIDERS.get(provider === LOCAL ? 'openai' : provider)?.variables ?? [];
}

export function listSecrets({ key, loginFile }: Credentials): string[] {
  const stored = Object.values(readLogins(loginFile)).flatMap((login) => SECRET_FIELDS.map((name) => login?.[name]));
  return [key, ...stored].filter((value) => typeof value === 'string');
}

function readLogins(loginFile: string | undefined): Logins {
  return readUserJson<Logins>(loginFile) ?? {};
}
