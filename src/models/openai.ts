import OpenAI from 'openai';
import { makeUsage } from '../agents/events.ts';
import { brief } from '../agents/program.ts';
import type { Redactor } from '../evidence/redactor.ts';
import { type Connection, modelError, type Reply, type Request } from './route.ts';
import { CLIENT_OPTIONS, explainProxy } from './sdk.ts';

const DEFAULT_MODEL = 'gpt-5.6-sol';

export const dataUrl = (png: Uint8Array): string => `data:image/png;base64,${Buffer.from(png).toString('base64')}`;

export function userMessage(text: string, images: readonly Uint8Array[]): OpenAI.Responses.ResponseInputItem {
  const pictures = images.map((png) => ({ type: 'input_image', image_url: dataUrl(png), detail: 'auto' }) as const);
  return { role: 'user', content: [{ type: 'input_text', text }, ...pictures] };
}

/** One request to the Responses API. Whatever is not a whole reply rejects. */
export async function respond(
  { key, model = DEFAULT_MODEL, baseUrl }: Connection,
  body: OpenAI.Responses.ResponseCreateParamsNonStreaming,
  { timeoutMs, signal, redactor }: { timeoutMs: number; signal: AbortSignal; redactor: Redactor },
): Promise<Reply & Pick<OpenAI.Responses.Response, 'id' | 'output'>> {
  const client = new OpenAI({ apiKey: key, baseURL: baseUrl, timeout: timeoutMs, ...CLIENT_OPTIONS });
  const response = await client.responses.create({ model, ...body }, { signal }).catch(explainProxy);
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
    id: response.id,
    output: response.output,
    text: parts.map((part) => (part.type === 'output_text' ? part.text : '')).join(''),
    model: response.model ?? model,
    usage: usage
      ? makeUsage(usage.input_tokens, usage.output_tokens, usage.input_tokens_details?.cached_tokens)
      : undefined,
  };
}

export async function send(connection: Connection, request: Request): Promise<Reply> {
  const { prompt, images = [], schema } = request;
  const format = { type: 'json_schema', name: 'answer', strict: true, schema } as const;
  const input = images.length > 0 ? [userMessage(prompt, images)] : prompt;
  const { text, model, usage } = await respond(connection, { input, store: false, text: { format } }, request);
  return { text, model, usage };
}
