import { scriptedModel as claudeModel } from '../../src/agents/claude/scripted-model.ts';
import { scriptedModel as codexModel } from '../../src/agents/codex/scripted-model.ts';
import { scriptedModel as geminiModel } from '../../src/agents/gemini/scripted-model.ts';
import { Steps } from '../../src/agents/scripted/steps.ts';

const claim = { status: 'blocked', tests: 'not-run', summary: 'Simulated.' };

/** How many tool results a request holds, in any vendor's protocol. */
export const countResults = (text) =>
  text.match(/"type":"(tool_result|function_call_output|custom_tool_call_output)"|"functionResponse":/g)?.length ?? 0;

/** A simulated model's reply: it loads the skill, runs `steps` and stops. It keeps no state, so trials can share it. */
export function replyTo(agent, text, request, steps) {
  const body = JSON.parse(text);
  const played = countResults(text);
  const script = { name: 'look', steps, claim };
  if (agent === 'opencode') return replyToOpencode(played, steps);
  if (agent === 'codex') return codexModel(new Steps({ ...script, steps: steps.slice(played) }), {})(body, request);
  const respond = (agent === 'claude' ? claudeModel : geminiModel)(new Steps(script), {});
  const next = () => respond(body.request ?? body, request);
  for (let turn = 0; turn < played; turn++) next();
  const reply = next();
  if (agent === 'claude') return reply;
  return 'json' in reply ? { json: { response: reply.json } } : reply.map((response) => ({ response }));
}

/** A ChatGPT sign-in makes OpenCode speak the Responses protocol. */
function replyToOpencode(played, steps) {
  const calls = [['skill', { name: 'careful' }], ...steps.map((command) => ['bash', { command }])];
  const [name, input] = calls[played] ?? [];
  const id = `item_${played}`;
  const item = name
    ? { type: 'function_call', id, call_id: id, name, arguments: JSON.stringify(input), status: 'completed' }
    : { type: 'message', id };
  return [
    { type: 'response.output_item.added', output_index: 0, item },
    ...(name ? [] : [{ type: 'response.output_text.delta', item_id: id, delta: JSON.stringify(claim) }]),
    { type: 'response.output_item.done', output_index: 0, item },
    { type: 'response.completed', response: { usage: { input_tokens: 1, output_tokens: 1 } } },
  ];
}
