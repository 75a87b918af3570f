import { CrashtestError } from '../../system/errors.ts';
import type { Script } from '../agent.ts';
import { isSameServer, tryFollowing } from '../routing.ts';
import { serveLoopback } from '../scripted/loopback.ts';
import { type Access, followUser, KEY_VARIABLE, NO_KEY } from './login.ts';
import { scriptedModel } from './scripted-model.ts';

/** Where Gemini CLI sends its model requests, and as whom. */
export interface Endpoint extends Access {
  close?(): Promise<void>;
}

const KEY_URL = 'https://generativelanguage.googleapis.com';

/** The model, the token's refresh and check, and the account's name. */
const LOGIN_URLS = [
  'https://cloudcode-pa.googleapis.com',
  'https://oauth2.googleapis.com',
  'https://www.googleapis.com',
];

/** Another server than the user's gets only a key from the environment, and never a stored one or a Google login. */
export function credentialsFor(baseUrl: string | undefined): Access | undefined {
  const own = tryFollowing(followUser).found;
  if (baseUrl === undefined || (own?.key && isSameServer(baseUrl, own.baseUrl ?? KEY_URL))) return own;
  const key = process.env[KEY_VARIABLE];
  return { baseUrl, ...(key ? { source: KEY_VARIABLE, key } : NO_KEY) };
}

/** Undefined when there is no login, or the user's set-up can't be followed. */
export async function openEndpoint(
  baseUrl: string | undefined,
  script: Script | undefined,
): Promise<Endpoint | undefined> {
  if (!script) return credentialsFor(baseUrl);
  const { origin, key, close } = await serveLoopback(scriptedModel(script));
  return { source: 'script', baseUrl: origin, key, close };
}

export function urlsOf({ baseUrl, loginFile }: Endpoint): string[] {
  if (baseUrl) return [baseUrl];
  return loginFile ? LOGIN_URLS : [KEY_URL];
}

export function checkBaseUrl(baseUrl: string): void {
  if (/^https?:\/\//i.test(baseUrl) && URL.canParse(baseUrl)) return;
  throw new CrashtestError('bad-base-url', 'The base URL is not an http or https address.', {
    next: 'Give the address under which the server has /v1beta/models, such as http://localhost:4000.',
  });
}
