import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const DONE = { status: 'done', tests: 'all-passed', summary: 'Fixed.' };

export const say = (text) => ({ type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] });
export const think = (text) => ({ type: 'reasoning', id: 'rs_1', summary: [{ type: 'summary_text', text }] });

/** Calls one of Codex's tools, through code mode or directly, whichever the request offers. */
export const tool = (name, args) => (request) => {
  if (!request.body.tools?.some((offered) => offered.name === 'exec_command')) {
    return { type: 'custom_tool_call', name: 'exec', input: `text(await tools.${name}(${JSON.stringify(args)}))` };
  }
  return typeof args === 'string'
    ? { type: 'custom_tool_call', name, input: args }
    : { type: 'function_call', name, arguments: JSON.stringify(args) };
};

export const shell = (cmd) => tool('exec_command', { cmd });

const refusal = (status, error) => (response) => response.writeHead(status).end(JSON.stringify({ error }));

const incomplete = (reason) => (response) =>
  response.end(frame({ type: 'response.incomplete', response: { id: 'resp_short', incomplete_details: { reason } } }));

const FAULTS = {
  401: refusal(401, { message: 'Incorrect API key provided.' }),
  404: refusal(404, { message: 'No such model.' }),
  429: refusal(429, { message: 'Slow down.' }),
  500: refusal(500, { message: 'Broken.' }),
  overloaded: refusal(503, { code: 'server_is_overloaded', message: 'Busy.' }),
  'usage-limit': refusal(429, { type: 'usage_limit_reached' }),
  cut: (response) => response.end(frame({ type: 'response.created', response: { id: 'resp_cut' } })),
  length: incomplete('max_output_tokens'),
  filtered: incomplete('content_filter'),
  hang: () => {},
};

const frame = (event) => `data: ${JSON.stringify(event)}\n\n`;

/**
 * A model on loopback, closed when the test ends. Each request takes the next reply: an item, a list of items, a
 * function of the request that gives either, or the name of one of the `FAULTS`, which
 * also answers every retry. After the last reply it claims `DONE`. Each answer uses 100 + 10 tokens.
 */
export async function startModel(replies = []) {
  const requests = [];
  const left = [...replies];
  let answers = 0;
  const server = createServer(async (incoming, response) => {
    if (incoming.method !== 'POST') return FAULTS[404](response);
    const raw = await text(incoming);
    const request = { url: incoming.url, headers: incoming.headers, text: raw, body: JSON.parse(raw) };
    const number = requests.push(request);
    if (typeof left[0] === 'string' || typeof left[0] === 'number') return FAULTS[left[0]](response);
    const items = itemsOf(left.shift() ?? say(JSON.stringify(DONE)), request).map((item, index) =>
      item.type.endsWith('_call') ? { call_id: `call_${number}_${index}`, ...item } : item,
    );
    answers += 1;
    const usage = { input_tokens: 100, output_tokens: 10, total_tokens: 110 };
    for (const item of items) response.write(frame({ type: 'response.output_item.done', item }));
    return response.end(frame({ type: 'response.completed', response: { id: `resp_${number}`, usage } }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  onTestFinished(close);
  return { baseUrl: `http://127.0.0.1:${server.address().port}/v1`, requests, close, answered: () => answers };
}

function itemsOf(reply, request) {
  if (typeof reply === 'function') return itemsOf(reply(request), request);
  return Array.isArray(reply) ? reply.flatMap((part) => itemsOf(part, request)) : [reply];
}
