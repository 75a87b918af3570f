import type { Usage } from '../agents/events.ts';
import type { Redactor } from '../evidence/redactor.ts';
import { CrashtestError, refuseOptions } from '../system/errors.ts';
import type { RouteOptions } from './choose.ts';
import type { JsonSchema } from './json-schema.ts';

const NEXT_STEPS = {
  'model-refused': 'Reword the request, or try another model.',
  'model-cut-off': 'Try again, with less to read or write if it keeps happening.',
  'model-invalid-output': 'Try again, or use a stronger model.',
  'model-timed-out': "Allow more time, or check that the model's server answers.",
  'model-rate-limited': 'Wait for the limit to reset, or check your quota.',
  'model-not-logged-in': 'Check the login or key.',
  'model-failed': "Check the model's name, the base URL and your network.",
} as const;

export type ModelErrorCode = keyof typeof NEXT_STEPS;

export interface Request {
  prompt: string;
  /** PNG files. An agent's CLI is given only the prompt. */
  images?: readonly Uint8Array[] | undefined;
  schema: JsonSchema;
  /** What is left until the deadline, at which `signal` aborts too. */
  timeoutMs: number;
  signal: AbortSignal;
  redactor: Redactor;
}

export interface Reply {
  /** Unchecked. Never the model's reasoning. */
  text: string;
  model: string | undefined;
  usage: Usage | undefined;
}

/** One way to reach a model. Whatever is not a whole reply rejects with a `CrashtestError`. */
export interface Route {
  via: string;
  send(request: Request): Promise<Reply>;
}

/** What an API route needs to know. */
export interface Connection {
  key: string;
  model: string | undefined;
  baseUrl: string | undefined;
}

/** `problem` must be redacted already. There is never a `cause`, because an SDK's error can hold the key. */
export function modelError(code: ModelErrorCode, problem: string, next: string = NEXT_STEPS[code]): CrashtestError {
  return new CrashtestError(code, problem, { next });
}

/** For commands that would otherwise send a model's name or server to whichever route has a login. */
export function checkChoice({ via, model, baseUrl }: RouteOptions): void {
  if (via !== undefined || (model ?? baseUrl) === undefined) return;
  const next = 'Add --via codex, claude, openai or anthropic.';
  refuseOptions("--model and --base-url don't say whose model is meant.", next);
}
