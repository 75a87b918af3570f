import type { AgentOptions } from '../agents/agent.ts';
import { brief } from '../agents/program.ts';
import { checkBaseUrl } from '../agents/routing.ts';
import type { Redactor } from '../evidence/redactor.ts';
import { CrashtestError, codeOf, messageOf } from '../system/errors.ts';
import { type Connection, modelError, type Route } from './route.ts';

/** Each API, and the variable that holds its key. */
export const API_KEYS = { openai: 'OPENAI_API_KEY', anthropic: 'ANTHROPIC_API_KEY' } as const;

type Api = keyof typeof API_KEYS;

/** For a server that needs no key. Given none, an SDK would fail, or look for credentials elsewhere. */
const NO_KEY = 'none';

export function isApi(name: string): name is Api {
  return Object.hasOwn(API_KEYS, name);
}

export function findConnection(via: Api, { model, baseUrl }: AgentOptions, redactor: Redactor): Connection {
  checkBaseUrl(baseUrl, 'Give the whole address, such as http://localhost:11434/v1.');
  const key = process.env[API_KEYS[via]]?.trim() || (baseUrl && NO_KEY);
  if (!key) throw modelError('model-not-logged-in', `There is no key for ${via}.`, `Set ${API_KEYS[via]}.`);
  redactor.learn([key]);
  return { key, model, baseUrl };
}

export async function apiRoute(via: Api, options: AgentOptions, redactor: Redactor): Promise<Route> {
  const connection = findConnection(via, options, redactor);
  const { send } = via === 'openai' ? await import('./openai.ts') : await import('./anthropic.ts');
  const fail = (error: unknown): Promise<never> => Promise.reject(explainError(via, error, redactor));
  return { via, send: (request) => send(connection, request).catch(fail) };
}

export function explainError(via: Api, error: unknown, redactor: Redactor): CrashtestError {
  if (error instanceof CrashtestError) return error;
  const { status, cause } = error as { status?: number; cause?: { cause?: unknown } };
  // The server's own words are left out here, because they can quote part of the key.
  if (status === 401) {
    return modelError(
      'model-not-logged-in',
      `The ${via} API rejected the key.`,
      `Set ${API_KEYS[via]} to a valid key.`,
    );
  }
  const said = brief(redactor.text([messageOf(error), codeOf(cause?.cause)].filter(Boolean).join(' ')));
  if (status === 429) return modelError('model-rate-limited', `The ${via} API hit a limit (${said}).`);
  // This is how fetch reports a connection that closed in the middle of the body. Anthropic's SDK wraps it once more.
  if ([cause, cause?.cause].some((inner) => codeOf(inner) === 'UND_ERR_SOCKET')) {
    return modelError('model-cut-off', `The ${via} API's reply was cut off.`);
  }
  const next = status && status >= 500 ? 'Try again later.' : undefined;
  return modelError('model-failed', `The request to the ${via} API failed (${said}).`, next);
}
