import type { z } from 'zod';
import { addUsage, type Usage } from '../agents/events.ts';
import { brief } from '../agents/program.ts';
import { Redactor } from '../evidence/redactor.ts';
import { MAX_TIMER_MS } from '../system/process.ts';
import { chooseRoute, type RouteOptions } from './choose.ts';
import { formatFor } from './format.ts';
import { modelError, type Reply } from './route.ts';

export interface AskOptions<T> extends RouteOptions {
  schema: z.ZodType<T>;
  prompt: string;
  /** PNG files, which only the `openai` and `anthropic` routes pass on. */
  images?: readonly Uint8Array[] | undefined;
  /** For both attempts together. */
  timeoutMs?: number | undefined;
  /** Aborting ends the request, and `askModel` rejects with the reason. */
  signal?: AbortSignal | undefined;
  /** Knows secrets beside those in the environment, and learns the model's credentials. */
  redactor?: Redactor | undefined;
}

export interface Asked<T> {
  value: T;
  via: string;
  /** The model that answered, or else the one that was asked for. */
  model: string | undefined;
  /** Over all attempts. Undefined when the server reports none. */
  usage: Usage | undefined;
  attempts: number;
}

const DEFAULT_TIMEOUT_MS = 300_000;
const MAX_ATTEMPTS = 2;
const MAX_QUOTED_CHARS = 20_000;

/** Asks a model for a value that passes `schema`. Its tools and its reasoning play no part. */
export async function askModel<T>(options: AskOptions<T>): Promise<Asked<T>> {
  const { timeoutMs = DEFAULT_TIMEOUT_MS, redactor = new Redactor() } = options;
  options.signal?.throwIfAborted();
  const format = formatFor(options.schema);
  const route = await chooseRoute(options, redactor);
  const environment = Redactor.forEnvironment(process.env);
  // Not the caller's redactor, which could then mask in a record what the judge looks for.
  environment.learnFrom(redactor.text(options.prompt));
  const scrub = (text: string): string => environment.text(redactor.text(text));

  const limitMs = Math.max(0, Math.min(Math.ceil(timeoutMs), MAX_TIMER_MS));
  const deadline = Date.now() + limitMs;
  const expired = AbortSignal.timeout(limitMs);
  const signal = AbortSignal.any([expired, ...(options.signal ? [options.signal] : [])]);
  const send = async (prompt: string): Promise<Reply> => {
    try {
      signal.throwIfAborted();
      const left = Math.max(1, deadline - Date.now());
      const question = { prompt: scrub(prompt), images: options.images, schema: format.schema };
      return await route.send({ ...question, timeoutMs: left, signal, redactor });
    } catch (error) {
      options.signal?.throwIfAborted();
      if (!expired.aborted && Date.now() < deadline) throw error;
      throw modelError('model-timed-out', `No answer came through ${route.via} within ${timeoutMs / 1000} s.`);
    }
  };

  let { prompt } = options;
  let usage: Usage | undefined;
  for (let attempts = 1; ; attempts++) {
    const reply = await send(prompt);
    usage = addUsage([usage, reply.usage]);
    const text = scrub(reply.text);
    const reading = await format.read(text);
    if ('value' in reading) {
      return { value: reading.value, via: route.via, model: reply.model ?? options.model, usage, attempts };
    }
    if (attempts === MAX_ATTEMPTS) {
      const problem = `The model's reply through ${route.via} failed its check twice (${brief(reading.problem)}).`;
      throw modelError('model-invalid-output', problem);
    }
    prompt = retryPrompt(options.prompt, text, reading.problem);
  }
}

/** Each attempt is a new conversation, so the model has to be shown what it wrote. */
function retryPrompt(prompt: string, reply: string, problem: string): string {
  const quoted = reply.length > MAX_QUOTED_CHARS ? `${reply.slice(0, MAX_QUOTED_CHARS)}\n[...]` : reply;
  return [
    prompt,
    `Your last reply was:\n${quoted}`,
    `It can't be used:\n${problem}`,
    'Reply again, with only the corrected JSON.',
  ].join('\n\n');
}
