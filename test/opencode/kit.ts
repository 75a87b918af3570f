import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

const frame = (chunk) => `data: ${JSON.stringify(chunk)}\n\n`;
const delta = (fields, reason = null) => frame({ choices: [{ index: 0, delta: fields, finish_reason: reason }] });

const refusal =
  (status, message, waitMs = 10) =>
  (response) =>
    response.writeHead(status, { 'retry-after-ms': String(waitMs) }).end(JSON.stringify({ error: { message } }));

const FAULTS = {
  401: refusal(401, 'Wrong key.'),
  429: refusal(429, 'Slow down.'),
  overloaded: refusal(529, 'Busy.'),
  'usage-limit': refusal(429, 'No.', 4 * 3_600_000),
  cut: (response) => response.writeHead(200).end(delta({ content: 'I will' })),
  hang: () => {},
};

/**
 * A chat-completions server on loopback, as the conformance suite describes it. It also takes `{ tool, input }` as a
 * reply. With `loadsSkill` off, it never asks for the skill by itself.
 */
async function startModel(replies, { loadsSkill = true } = {}) {
  const requests = [];
  const left = [...replies];
  let answered = 0;
  const server = createServer(async (incoming, response) => {
    const body = await json(incoming);
    requests.push({ headers: incoming.headers, body });
    if (typeof left[0] !== 'object') return FAULTS[left[0] ?? 401](response);
    const name = loadsSkill && answered === 0 && /Use the (\S+) skill\./.exec(JSON.stringify(body.messages))?.[1];
    const { shell, think, claim, tool = 'bash', input } = name ? { tool: 'skill', input: { name } } : left.shift();
    answered += 1;
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    if (think) response.write(delta({ reasoning_content: think }));
    const invocation = { name: tool, arguments: JSON.stringify(input ?? { command: shell }) };
    const call = { tool_calls: [{ index: 0, id: `call_${answered}`, function: invocation }] };
    response.write(claim ? delta({ content: `Done.\n${JSON.stringify(claim)}` }, 'stop') : delta(call, 'tool_calls'));
    return response.end(frame({ choices: [], usage: { prompt_tokens: 100, completion_tokens: 10 } }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return { baseUrl: `http://127.0.0.1:${server.address().port}/v1`, requests, answered: () => answered };
}

export const kit = { name: 'opencode', model: 'some-model', keyVariable: 'OPENAI_API_KEY', startModel };
