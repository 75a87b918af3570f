import Anthropic from '@anthropic-ai/sdk';
import { makeUsage, type Usage } from '../agents/events.ts';
import { type Connection, modelError, type Reply, type Request } from './route.ts';
import { CLIENT_OPTIONS, explainProxy } from './sdk.ts';

const DEFAULT_MODEL = 'claude-sonnet-5-6';

/** The API insists on a limit, and thinking counts towards it. */
const MAX_TOKENS = 32_000;

/** One request to the Messages API. */
export async function send({ key, model = DEFAULT_MODEL, baseUrl }: Connection, request: Request): Promise<Reply> {
  const { prompt, images = [], schema, timeoutMs, signal } = request;
  const pictures = images.map(
    (png): Anthropic.ImageBlockParam => ({
      type: 'image',
      source: { type: 'base64', media_type: 'image/png', data: Buffer.from(png).toString('base64') },
    }),
  );
  const client = new Anthropic({
    apiKey: key,
    // Otherwise a token in the environment would be sent too.
    authToken: null,
    baseURL: baseUrl,
    timeout: timeoutMs,
    openTelemetry: false,
    ...CLIENT_OPTIONS,
  });
  const message = await client.messages
    .create(
      {
        model,
        max_tokens: MAX_TOKENS,
        messages: [
          { role: 'user', content: images.length > 0 ? [...pictures, { type: 'text', text: prompt }] : prompt },
        ],
        output_config: { format: { type: 'json_schema', schema } },
      },
      { signal },
    )
    .catch(explainProxy);
  if (!Array.isArray(message.content)) throw new Error('the reply is not from a Messages API');
  if (message.stop_reason === 'refusal') throw modelError('model-refused', `${model} refused to answer.`);
  if (message.stop_reason === 'max_tokens' || message.stop_reason === 'model_context_window_exceeded') {
    throw modelError('model-cut-off', `The reply of ${model} was cut off.`);
  }
  return {
    text: message.content.map((block) => (block.type === 'text' ? block.text : '')).join(''),
    model: message.model ?? model,
    usage: message.usage ? usageOf(message.usage) : undefined,
  };
}

/** Here, unlike at OpenAI, `input_tokens` leaves out what went into or came from the cache. */
function usageOf(usage: Anthropic.Usage): Usage {
  const cachedTokens = usage.cache_read_input_tokens ?? 0;
  const inputTokens = usage.input_tokens + cachedTokens + (usage.cache_creation_input_tokens ?? 0);
  return makeUsage(inputTokens, usage.output_tokens, cachedTokens);
}
