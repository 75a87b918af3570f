import { fetchAsUser, ProxyError } from '../system/network/fetch.ts';
import { modelError } from './route.ts';

/** For either vendor's client. Without a `baseURL`, it takes OPENAI_BASE_URL or ANTHROPIC_BASE_URL by itself. */
export const CLIENT_OPTIONS = { fetch: fetchAsUser, maxRetries: 0, logLevel: 'off' } as const;

/** An SDK reports every failure of `fetch` as "Connection error". */
export function explainProxy(error: Error): never {
  throw error.cause instanceof ProxyError ? modelError('model-failed', error.cause.message, error.cause.next) : error;
}
