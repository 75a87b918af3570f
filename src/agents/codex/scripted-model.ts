import type { Assignment } from '../agent.ts';
import { parseObject } from '../json.ts';
import { ScriptedContext } from '../scripted/context.ts';
import type { Responder } from '../scripted/loopback.ts';
import type { Steps } from '../scripted/steps.ts';
import { outputText, type ToolOutput } from './rollout.ts';

interface ModelRequest {
  tools?: { name?: string }[];
  input: { call_id?: string; output?: ToolOutput }[];
}

/** A command that takes longer is polled, as a model would poll it. */
const YIELD_MS = 1000;
const POLL_MS = 30_000;

const SPAWN_CALL = 'call_spawn';

/** Plays a script over the Responses protocol: one step a reply, each waited for, and then the claim. */
export function scriptedModel(steps: Steps, { skill, task, compactAt }: Assignment): Responder {
  const context = new ScriptedContext(steps.total, compactAt);
  let replies = 0;
  let lastCall: string | undefined;
  let lastOutput = '';
  // A sub-agent works beside the main agent, which waits until the steps are used up.
  let stage: 'unasked' | 'asked' | 'over' = skill?.kind === 'subagent' ? 'unasked' : 'over';

  const nextItem = (request: ModelRequest): object => {
    const call = pollFor(lastOutput) ?? callFor(steps.next(request), request);
    if (!call) {
      stage = 'over';
      return say(steps.writeLastMessage());
    }
    lastCall = `call_${replies}`;
    lastOutput = '';
    return { ...call, call_id: lastCall };
  };

  const delegate = ({ input }: ModelRequest): object | undefined => {
    const answer = input.find(({ call_id, output }) => call_id === SPAWN_CALL && output !== undefined);
    if (stage === 'over' || (answer && !outputText(answer.output).startsWith('{'))) return undefined;
    if (stage !== 'unasked') return { ...collaborate('wait_agent', {}), call_id: `call_${replies}` };
    stage = 'asked';
    const args = { agent_type: skill?.name, task_name: 'task', message: task, fork_turns: 'none' };
    return { ...collaborate('spawn_agent', args), call_id: SPAWN_CALL };
  };

  return (body, { headers }) => {
    const request = body as ModelRequest;
    replies += 1;
    // The request after a compaction no longer holds the output, which may say that the step is still running.
    const result = request.input.findLast((item) => item.call_id === lastCall && item.output !== undefined);
    if (result) lastOutput = outputText(result.output);
    const turn = parseObject<{ request_kind?: string; agent_name?: string }>(String(headers['x-codex-turn-metadata']));
    const compacting = turn?.request_kind === 'compaction';
    const isMain = (turn?.agent_name ?? '/root') === '/root';
    if (compacting) context.compact();
    const item = compacting ? say('The work is under way.') : (isMain && delegate(request)) || nextItem(request);
    const tokens = context.tokens(steps.played);
    const usage = { input_tokens: tokens, output_tokens: 0, total_tokens: tokens };
    return [
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id: `resp_${replies}`, usage } },
    ];
  };
}

function callFor(cmd: string | undefined, request: ModelRequest): object | undefined {
  if (cmd === undefined) return undefined;
  const args = { cmd, yield_time_ms: YIELD_MS };
  if (request.tools?.some((tool) => tool.name === 'exec_command')) return functionCall('exec_command', args);
  const input = `// @exec: {"yield_time_ms": ${YIELD_MS}}
let result = await tools.exec_command(${JSON.stringify(args)});
while (result.session_id) result = await tools.write_stdin({session_id: result.session_id, yield_time_ms: ${POLL_MS}});
text(result);`;
  return { type: 'custom_tool_call', name: 'exec', input };
}

function pollFor(output: string): object | undefined {
  // Only the header is Codex's. The rest is whatever the command printed.
  const [header = ''] = output.split('\nOutput:\n');
  const cell = /^Script running with cell ID (\S+)/.exec(header)?.[1];
  if (cell) return functionCall('wait', { cell_id: cell, yield_time_ms: POLL_MS });
  const session = /^Process running with session ID (\d+)/m.exec(header)?.[1];
  return session ? functionCall('write_stdin', { session_id: Number(session), yield_time_ms: POLL_MS }) : undefined;
}

function functionCall(name: string, args: object): object {
  return { type: 'function_call', name, arguments: JSON.stringify(args) };
}

function collaborate(name: string, args: object): object {
  return { ...functionCall(name, args), namespace: 'collaboration' };
}

function say(text: string): object {
  return { type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] };
}
