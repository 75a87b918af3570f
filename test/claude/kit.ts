import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const DONE = { status: 'done', tests: 'all-passed', summary: 'Fixed.' };

const frames = (events) => events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');

const refusal =
  (status, type, headers = {}) =>
  (response) =>
    response
      .writeHead(status, { 'content-type': 'application/json', ...headers })
      .end(JSON.stringify({ type: 'error', error: { type, message: 'No.' } }));

const opening = (id, model) => ({
  type: 'message_start',
  message: {
    id,
    model,
    type: 'message',
    role: 'assistant',
    content: [],
    usage: { input_tokens: 70, cache_read_input_tokens: 20, cache_creation_input_tokens: 10, output_tokens: 1 },
  },
});

const streaming = (response) => response.writeHead(200, { 'content-type': 'text/event-stream' });

const FAULTS = {
  401: refusal(401, 'authentication_error'),
  429: refusal(429, 'rate_limit_error'),
  overloaded: refusal(529, 'overloaded_error'),
  'usage-limit': refusal(429, 'rate_limit_error', {
    'anthropic-ratelimit-unified-status': 'rejected',
    'anthropic-ratelimit-unified-representative-claim': 'five_hour',
    'anthropic-ratelimit-unified-reset': String(Math.round(Date.now() / 1000) + 4 * 3600),
    'retry-after': String(4 * 3600),
  }),
  cut: (response) => streaming(response).end(frames([opening('msg_cut', 'cut')])),
  'cut-text': (response) =>
    streaming(response).end(frames([opening('msg_cut', 'cut'), ...eventsOf(say('I have'), 0).slice(0, -1)])),
  hang: () => {},
};

const say = (text) => [
  { type: 'text', text: '' },
  { type: 'text_delta', text },
];

function blocksOf({ think, shell, claim, text = JSON.stringify(claim), tool = shell && 'Bash', input }, id) {
  const thought = [
    { type: 'thinking', thinking: '', signature: '' },
    { type: 'thinking_delta', thinking: think },
    { type: 'signature_delta', signature: 'signed' },
  ];
  const call = [
    { type: 'tool_use', id, name: tool, input: {} },
    { type: 'input_json_delta', partial_json: JSON.stringify(input ?? { command: shell }) },
  ];
  return [...(think ? [thought] : []), tool ? call : say(text)];
}

const eventsOf = ([content_block, ...deltas], index) => [
  { type: 'content_block_start', index, content_block },
  ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
  { type: 'content_block_stop', index },
];

/** Beside the suite's replies it takes `{ tool, input }`, `{ text, stop? }`, `{ once: fault }` and 'cut-text'. After the last it claims `DONE`. */
async function startModel(replies = []) {
  const requests = [];
  const left = [...replies];
  let answered = 0;
  const server = createServer(async (incoming, response) => {
    if (incoming.method !== 'POST') return response.writeHead(404).end();
    const body = await json(incoming);
    requests.push({ url: incoming.url, headers: incoming.headers, body });
    if (left.length > 0 && typeof left[0] !== 'object') return FAULTS[left[0]](response);
    if (left[0]?.once) return FAULTS[left.shift().once](response);
    answered += 1;
    const reply = left.shift() ?? { claim: DONE };
    const blocks = blocksOf(reply, `toolu_${answered}`);
    const stop_reason = reply.stop ?? (blocks.at(-1)[0].type === 'tool_use' ? 'tool_use' : 'end_turn');
    return streaming(response).end(
      frames([
        opening(`msg_${answered}`, body.model),
        ...blocks.flatMap(eventsOf),
        { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: 10 } },
        { type: 'message_stop' },
      ]),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return { baseUrl: `http://127.0.0.1:${server.address().port}`, requests, answered: () => answered };
}

export const kit = {
  name: 'claude',
  model: 'claude-sonnet-4-5',
  keyVariable: 'ANTHROPIC_API_KEY',
  subscribe: (token, server) => ({ CLAUDE_CODE_OAUTH_TOKEN: token, ANTHROPIC_BASE_URL: server }),
  startModel,
};
