import { CrashtestError } from '../../system/errors.ts';
import { type Responder, serveLoopback } from '../scripted/loopback.ts';
import { type Access, findAccess } from './login.ts';
import { API, CHATGPT } from './provider.ts';

/** Where Codex sends its model requests, and as whom. */
export interface Endpoint extends Access {
  close?(): Promise<void>;
}

const TOKEN_REFRESH = 'https://auth.openai.com/oauth/token';

export async function openEndpoint(baseUrl: string | undefined, scripted: Responder | undefined): Promise<Endpoint> {
  if (!scripted) return findAccess(baseUrl);
  const { origin, key, close } = await serveLoopback(scripted);
  return { baseUrl: `${origin}/v1`, key, close };
}

/** Without a login Codex would send its requests all the same. */
export function lacksLogin({ baseUrl, key, loginFile }: Endpoint): boolean {
  return !baseUrl && !key && !loginFile;
}

/** All that Codex needs to reach. A stored login is either a key or a ChatGPT sign-in, whose token expires. */
export function urlsOf({ baseUrl, loginFile }: Endpoint): string[] {
  if (!loginFile) return [baseUrl ?? API];
  return baseUrl ? [baseUrl, TOKEN_REFRESH] : [API, CHATGPT, TOKEN_REFRESH];
}

export function checkBaseUrl(baseUrl: string): void {
  if (/^https?:\/\//i.test(baseUrl) && URL.canParse(baseUrl)) return;
  throw new CrashtestError('bad-base-url', 'The base URL is not an http or https address.', {
    next: 'Give the address under which the server has /responses, such as http://localhost:11434/v1.',
  });
}
