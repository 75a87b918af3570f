import type { Assignment } from '../agent.ts';
import { ScriptedContext } from '../scripted/context.ts';
import type { Responder } from '../scripted/loopback.ts';
import type { Steps } from '../scripted/steps.ts';
import { nameForClaude, readTraits } from './skill.ts';

interface ModelRequest {
  model?: string;
  stream?: boolean;
  tools?: { name?: string }[];
  messages?: { role?: string; content?: string | { text?: string }[] }[];
}

type Block = { type: 'text'; text: string } | { type: 'tool_use'; name: string; input: object };

/** The most that the Bash tool allows. */
const COMMAND_TIMEOUT_MS = 600_000;

const SUMMARY: Block = { type: 'text', text: '<summary>The work is under way.</summary>' };

/** Plays a script over the Messages protocol: the call that starts the instruction, one step a reply, and the claim. */
export function scriptedModel(steps: Steps, assignment: Assignment): Responder {
  const { compactAt } = assignment;
  const opening = listOpening(assignment);
  const endTurn = (): Block => ({ type: 'text', text: steps.writeLastMessage() });
  const context = new ScriptedContext(steps.total, compactAt);
  const takeStep = (request: ModelRequest): Block | undefined => {
    // A sub-agent with no shell leaves the steps to the main agent. A prompt hook's request has none either.
    const command = request.tools?.some(({ name }) => name === 'Bash') ? steps.next(request) : undefined;
    return command === undefined ? undefined : call('Bash', { command, timeout: COMMAND_TIMEOUT_MS });
  };
  let replies = 0;
  return (body, { url }) => {
    if (url?.includes('/count_tokens')) return { json: { input_tokens: 1 } };
    replies += 1;
    const request = body as ModelRequest;
    const compacting = asksForSummary(request);
    if (compacting) context.compact();
    const block = compacting ? SUMMARY : (opening.shift() ?? takeStep(request) ?? endTurn());
    return reply(request, block, replies, context.tokens(steps.played));
  };
}

function listOpening({ skill, task }: Assignment): Block[] {
  const tool = skill && readTraits(skill).startedBy;
  if (!skill || (tool !== 'Skill' && tool !== 'Agent')) return [];
  const name = nameForClaude(skill);
  return [call(tool, tool === 'Skill' ? { skill: name } : { subagent_type: name, description: 'Task', prompt: task })];
}

/** Only its wording marks a compaction request. What a command printed is not in `text`, so it can't pass for one. */
function asksForSummary({ messages = [] }: ModelRequest): boolean {
  const content = messages.findLast(({ role }) => role === 'user')?.content ?? [];
  const texts = typeof content === 'string' ? [content] : content.map(({ text = '' }) => text);
  return texts.some((text) => text.includes('Respond with TEXT ONLY') && text.includes('<summary>'));
}

function call(name: string, input: object): Block {
  return { type: 'tool_use', name, input };
}

function reply({ model, stream }: ModelRequest, block: Block, number: number, tokens: number): ReturnType<Responder> {
  const usage = { input_tokens: tokens, output_tokens: 0 };
  const message = { id: `msg_${number}`, type: 'message', role: 'assistant', model, usage };
  const id = `toolu_${number}`;
  const [whole, empty, delta, stop_reason] =
    block.type === 'text'
      ? [block, { ...block, text: '' }, { type: 'text_delta', text: block.text }, 'end_turn']
      : [
          { ...block, id },
          { ...block, id, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(block.input) },
          'tool_use',
        ];
  if (!stream) return { json: { ...message, content: [whole], stop_reason } };
  return [
    { type: 'message_start', message: { ...message, content: [] } },
    { type: 'content_block_start', index: 0, content_block: empty },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason }, usage },
    { type: 'message_stop' },
  ];
}
