import { CrashtestError } from '../../system/errors.ts';
import { isSameServer, tryFollowing } from '../routing.ts';
import { type Responder, serveLoopback } from '../scripted/loopback.ts';
import { type Credentials, checkSetup, findCredentials, findKeyInEnvironment, userVariable } from './login.ts';

/** Where Claude Code sends its model requests, and as whom. */
export interface Endpoint extends Credentials {
  /** Left out for Anthropic's own server. */
  baseUrl?: string | undefined;
  close?(): Promise<void>;
}

const MODEL_URL = 'https://api.anthropic.com';
const REFRESH_URL = 'https://platform.claude.com';

/** Claude Code sends nothing without a key, even to a server that wants none. */
const NO_KEY: Credentials = { source: 'no key', key: { variable: 'ANTHROPIC_API_KEY', value: 'none' } };

/** Undefined when there is no login, or the user's set-up can't be followed. */
export function findEndpoint(chosenUrl: string | undefined): Endpoint | undefined {
  const own = tryFollowing(checkSetup).problem ? undefined : findUserEndpoint();
  if (chosenUrl === undefined || (own && isSameServer(chosenUrl, own.baseUrl ?? MODEL_URL))) return own;
  return { baseUrl: serverRoot(chosenUrl), ...(findKeyInEnvironment() ?? NO_KEY) };
}

/** The server and login that the user's own settings name. */
export function findUserEndpoint(): Endpoint | undefined {
  return tryFollowing(() => {
    const url = userVariable('ANTHROPIC_BASE_URL')?.value;
    return url === undefined ? findCredentials() : { baseUrl: serverRoot(url), ...(findCredentials() ?? NO_KEY) };
  }).found;
}

export async function scriptedEndpoint(respond: Responder): Promise<Endpoint> {
  const { origin, key, close } = await serveLoopback(respond);
  return { baseUrl: origin, source: 'made up', key: { variable: 'ANTHROPIC_API_KEY', value: key }, close };
}

export function urlsOf({ baseUrl, loginFile }: Endpoint): string[] {
  return [baseUrl ?? MODEL_URL, ...(loginFile ? [REFRESH_URL] : [])];
}

/** Claude Code adds `/v1` itself and other agents don't, and one `--base-url` should serve them all. */
export function serverRoot(url: string): string {
  if (/^https?:\/\//i.test(url) && URL.canParse(url)) return url.replace(/(\/v1)?\/*$/, '');
  throw new CrashtestError('bad-base-url', 'The base URL is not an http or https address.', {
    next: 'Set --base-url or ANTHROPIC_BASE_URL to a server that has /v1/messages, such as http://localhost:11434.',
  });
}
