import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

const usageMetadata = { promptTokenCount: 100, candidatesTokenCount: 10, totalTokenCount: 110 };

const candidate = (parts, rest = {}) => ({ candidates: [{ content: { role: 'model', parts }, ...rest }] });
const send = (response, value) => response.end(`data: ${JSON.stringify(value)}\n\n`);
const refusal =
  (code, more = {}) =>
  (response) =>
    response
      .writeHead(code, { 'content-type': 'application/json' })
      .end(JSON.stringify({ error: { message: 'No.', ...more } }));

const FAULTS = {
  401: refusal(401),
  429: refusal(429),
  overloaded: refusal(503),
  'usage-limit': refusal(429, {
    code: 429,
    details: [
      { '@type': 'type.googleapis.com/google.rpc.QuotaFailure', violations: [{ quotaId: 'RequestsPerDayPerProject' }] },
    ],
  }),
  cut: (response) => send(response, candidate([{ text: 'I will' }])),
  hang: () => {},
};

/** The names of the skills that a request offers to the model. */
export function offeredSkills(request) {
  const tools = request.body.tools?.flatMap((group) => group.functionDeclarations) ?? [];
  return tools.find(({ name }) => name === 'activate_skill')?.parametersJsonSchema.properties.name.enum ?? [];
}

function partsOf({ think, shell, tool, args, claim }) {
  const thoughts = think ? [{ text: think, thought: true }] : [];
  if (claim) return [...thoughts, { text: 'All done.\n' }, { text: JSON.stringify(claim) }];
  return [...thoughts, { functionCall: { name: tool ?? 'run_shell_command', args: args ?? { command: shell } } }];
}

/** The Gemini API on loopback. Beside the suite's replies it takes `{ tool, args }`. */
async function startModel(replies, { activates = true } = {}) {
  const requests = [];
  const left = [...replies];
  let answers = 0;
  const server = createServer(async (incoming, response) => {
    const request = { url: incoming.url, key: incoming.headers['x-goog-api-key'], body: await json(incoming) };
    requests.push(request);
    if (left[0] in FAULTS) return FAULTS[left[0]](response);
    const [name] = activates && answers === 0 ? offeredSkills(request) : [];
    const reply = name ? { tool: 'activate_skill', args: { name } } : left.shift();
    answers += 1;
    return send(response, { ...candidate(partsOf(reply), { finishReason: 'STOP' }), usageMetadata });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return { baseUrl: `http://127.0.0.1:${server.address().port}`, requests, answered: () => answers };
}

export const kit = { name: 'gemini', model: 'gemini-2.5-pro', keyVariable: 'GEMINI_API_KEY', startModel };
