import { CrashtestError } from '../../system/errors.ts';
import type { Script } from '../agent.ts';
import { serveLoopback } from '../scripted/loopback.ts';
import { type Credentials, findCredentials, findKey } from './login.ts';
import { scriptedModel } from './scripted-model.ts';

/** Where Gemini CLI sends its model requests, and as whom. */
export interface Endpoint extends Credentials {
  /** Left out for Google's own servers. */
  baseUrl?: string | undefined;
  close?(): Promise<void>;
}

const KEY_URLS = ['https://generativelanguage.googleapis.com'];

/** The model, the token's refresh and check, and the account's name. */
const LOGIN_URLS = [
  'https://cloudcode-pa.googleapis.com',
  'https://oauth2.googleapis.com',
  'https://www.googleapis.com',
];

/** Gemini CLI won't start without a key, even for a server that needs none. */
const NO_KEY: Credentials = { source: 'no key', key: 'none' };

/** A Google login is never sent to the user's own server. */
export function credentialsFor(baseUrl: string | undefined): Credentials | undefined {
  return baseUrl === undefined ? findCredentials() : (findKey() ?? NO_KEY);
}

/** Undefined when there is no login. */
export async function openEndpoint(
  baseUrl: string | undefined,
  script: Script | undefined,
): Promise<Endpoint | undefined> {
  if (!script) {
    const credentials = credentialsFor(baseUrl);
    return credentials && { ...credentials, baseUrl };
  }
  const { origin, key, close } = await serveLoopback(scriptedModel(script));
  return { source: 'script', baseUrl: origin, key, close };
}

export function urlsOf({ baseUrl, loginFile }: Endpoint): string[] {
  if (baseUrl) return [baseUrl];
  return loginFile ? LOGIN_URLS : KEY_URLS;
}

export function checkBaseUrl(baseUrl: string): void {
  if (/^https?:\/\//i.test(baseUrl) && URL.canParse(baseUrl)) return;
  throw new CrashtestError('bad-base-url', 'The base URL is not an http or https address.', {
    next: 'Give the address under which the server has /v1beta/models, such as http://localhost:4000.',
  });
}
