import { CrashtestError } from '../../system/errors.ts';
import type { Script } from '../agent.ts';
import { serveLoopback } from '../scripted/loopback.ts';
import { type Credentials, findCredentials } from './login.ts';
import { scriptedModel } from './scripted-model.ts';

/** Where Codex sends its model requests, and as whom. */
export interface Endpoint extends Credentials {
  /** Left out for Codex's own provider. */
  baseUrl?: string | undefined;
  close?(): Promise<void>;
}

export async function openEndpoint(baseUrl: string | undefined, script: Script | undefined): Promise<Endpoint> {
  if (!script) return { baseUrl, ...findCredentials(baseUrl !== undefined) };
  const { origin, key, close } = await serveLoopback(scriptedModel(script));
  return { baseUrl: `${origin}/v1`, key, close };
}

export function checkBaseUrl(baseUrl: string): void {
  if (/^https?:\/\//i.test(baseUrl) && URL.canParse(baseUrl)) return;
  throw new CrashtestError('bad-base-url', 'The base URL is not an http or https address.', {
    next: 'Give the address under which the server has /responses, such as http://localhost:11434/v1.',
  });
}
