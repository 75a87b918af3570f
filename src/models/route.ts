import type { Usage } from '../agents/events.ts';
import type { Redactor } from '../evidence/redactor.ts';
import type { JsonSchema } from './json-schema.ts';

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
