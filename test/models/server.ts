import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const KEY = 'sk-made-up-0123456789abcdefABCDEF';
export const THOUGHT = 'A private thought.';

const BODIES = {
  openai: ({ text, stop }) => ({
    object: 'response',
    model: 'served-model',
    status: stop === 'length' ? 'incomplete' : 'completed',
    incomplete_details: stop === 'length' ? { reason: 'max_output_tokens' } : null,
    output: [
      { type: 'reasoning', summary: [], content: [{ type: 'reasoning_text', text: THOUGHT }] },
      {
        type: 'message',
        content: [stop === 'refusal' ? { type: 'refusal', refusal: text } : { type: 'output_text', text }],
      },
    ],
    usage: { input_tokens: 100, output_tokens: 10 },
  }),
  anthropic: ({ text, stop }) => ({
    type: 'message',
    model: 'served-model',
    stop_reason: { length: 'max_tokens', refusal: 'refusal' }[stop] ?? 'end_turn',
    content: [
      { type: 'thinking', thinking: THOUGHT, signature: '' },
      { type: 'text', text },
    ],
    usage: { input_tokens: 70, cache_read_input_tokens: 20, cache_creation_input_tokens: 10, output_tokens: 10 },
  }),
};

/**
 * The `openai` or `anthropic` API on loopback. A reply is a text, `{ text, stop }`, an HTTP status (whose message
 * quotes the key), or a function that is handed the response.
 */
export async function startApi(via, replies) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const count = requests.push({ url: incoming.url, headers: incoming.headers, body: await json(incoming) });
    const reply = replies[count - 1] ?? 500;
    if (typeof reply === 'function') return reply(response);
    const send = (status, body) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    if (typeof reply === 'number') return send(reply, { error: { message: `Not for ${KEY}.` } });
    return send(200, BODIES[via](typeof reply === 'string' ? { text: reply } : reply));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  onTestFinished(close);
  return { baseUrl: `http://127.0.0.1:${server.address().port}`, requests, close };
}
