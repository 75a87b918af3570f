import type { Env } from '../../system/process.ts';
import { parseObject } from '../json.ts';

/** What differs between agents about a login that is kept in a file. It is plain data, so a renewal's process can get it too. */
export interface StoredLogin {
  agent: string;
  /** The command that logs in anew. */
  remedy: string;
  /** The user's own file, or a link to it. */
  file: string;
  /** Where the CLI looks for it, under a fresh home. */
  homePath: string;
  /** The key under which the tokens are. Left out when they are at the top. */
  section?: string | undefined;
  /** The file's other keys are other logins. */
  holdsOthers?: boolean;
  /** With no `expiry`, in milliseconds, the access token is a JWT that has its own. */
  fields: { access: string; refresh: string; expiry?: string };
  /** The vendor never replaces the refresh token, so using it in a copy does no harm. */
  reusable?: boolean;
  /** Folders that the user's own CLI makes while it refreshes, in its order. */
  locks?: string[];
  refresher: Refresher;
}

/** A run of the CLI, in an empty home, that refreshes an expired login. */
export interface Refresher {
  command: string[];
  env: Env;
  /** Variables that name a folder, and files to write, each by its path under that home. */
  folders?: Env;
  files?: Record<string, string>;
  stdin?: string;
  /** For a CLI that serves until it is ended: text in the line that says that it has tried. */
  until?: string;
  /** The servers that refresh a token. The model's is left out, so nothing is billed. With none, `--allow-host` applies. */
  endpoints: string[];
}

export type Contents = Record<string, unknown>;

export interface Tokens {
  access: string;
  refresh: string;
  /** Infinite when the login doesn't say. */
  expiresAt: number;
}

/** Undefined for a login that can't be refreshed, such as a key. */
export function findTokens({ section, fields }: StoredLogin, contents: Contents | undefined): Tokens | undefined {
  const values = (section === undefined ? contents : contents?.[section]) as Contents | null | undefined;
  const [access, refresh] = [values?.[fields.access] ?? '', values?.[fields.refresh]];
  if (typeof access !== 'string' || typeof refresh !== 'string' || refresh === '') return undefined;
  const expiry = fields.expiry ? values?.[fields.expiry] : readExpiry(access);
  return { access, refresh, expiresAt: typeof expiry === 'number' && expiry > 0 ? expiry : Infinity };
}

export function isSame(one: Tokens | undefined, other: Tokens | undefined): boolean {
  return one?.access === other?.access && one?.refresh === other?.refresh;
}

/** The contents without the other logins. */
export function pickOwn({ section, holdsOthers }: StoredLogin, contents: Contents): Contents {
  return holdsOthers && section !== undefined ? { [section]: contents[section] } : contents;
}

export function withholdRefresh({ fields, reusable }: StoredLogin, contents: Contents): string {
  return JSON.stringify(contents, (key, value) => (key === fields.refresh && !reusable ? '' : value));
}

/** A CLI refreshes only a token that it takes for expired. */
export function markExpired({ fields }: StoredLogin, contents: Contents): string {
  const expired = fields.expiry ? 1 : `e30.${Buffer.from('{"exp":1}').toString('base64url')}.e30`;
  return JSON.stringify(contents, (key, value) => (key === (fields.expiry ?? fields.access) ? expired : value));
}

function readExpiry(jwt: string): number {
  const claims = parseObject<{ exp?: unknown }>(Buffer.from(jwt.split('.')[1] ?? '', 'base64url').toString());
  return Number(claims?.exp) * 1000;
}
