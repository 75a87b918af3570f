import OpenAI from 'openai';
import { brief } from '../agents/program.ts';
import { modelError } from './errors.ts';
import type { Connection, Reply, Request } from './route.ts';

const DEFAULT_MODEL = 'gpt-5.6-sol';

/** One request to the Responses API. */
export async function send({ key, model = DEFAULT_MODEL, baseUrl }: Connection, request: Request): Promise<Reply> {
  const { prompt, schema, timeoutMs, signal, redactor } = request;
  const client = new OpenAI({ apiKey: key, baseURL: baseUrl, timeout: timeoutMs, maxRetries: 0, logLevel: 'off' });
  const format = { type: 'json_schema', name: 'answer', strict: true, schema } as const;
  const response = await client.responses.create({ model, input: prompt, store: false, text: { format } }, { signal });
  if (response.error) throw new Error(response.error.message);
  if (!Array.isArray(response.output)) throw new Error('the reply is not from a Responses API');

  const parts = response.output.findLast((item) => item.type === 'message')?.content ?? [];
  const refusal = parts.find((part) => part.type === 'refusal')?.refusal;
  const reason = response.incomplete_details?.reason;
  if (refusal !== undefined || reason === 'content_filter') {
    throw modelError('model-refused', `${model} refused to answer (${brief(redactor.text(refusal ?? 'filtered'))}).`);
  }
  if (response.status === 'incomplete') throw modelError('model-cut-off', `The reply of ${model} was cut off.`);
  const { usage } = response;
  return {
    text: parts.map((part) => (part.type === 'output_text' ? part.text : '')).join(''),
    model: response.model ?? model,
    usage: usage ? { inputTokens: usage.input_tokens, outputTokens: usage.output_tokens } : undefined,
  };
}
