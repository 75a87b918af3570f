import type { Assignment } from '../agent.ts';
import type { Responder } from '../scripted/loopback.ts';
import type { Steps } from '../scripted/steps.ts';
import { findOpening } from './load.ts';

/** Plays a script over the chat-completions protocol: the call that starts the instruction, the steps, the claim. */
export function scriptedModel(steps: Steps, { skill, task, timeoutMs }: Assignment): Responder {
  const opening = findOpening(skill);
  let calls = 0;
  const call = (name: string, input: object): object[] => {
    const invocation = { name, arguments: JSON.stringify(input) };
    return reply({ tool_calls: [{ index: 0, id: `call_${++calls}`, function: invocation }] }, 'tool_calls');
  };
  return (body) => {
    const { tools = [] } = body as { tools?: { function?: { name?: string } }[] };
    // Only a request for a summary comes without tools.
    if (tools.length === 0) return reply({ content: 'The work is under way.' }, 'stop');
    if (opening && calls === 0) {
      const { tool, name } = opening;
      return call(tool, tool === 'skill' ? { name } : { subagent_type: name, description: 'Task', prompt: task });
    }
    // A sub-agent with no shell leaves the steps to the main agent.
    const command = tools.some((tool) => tool.function?.name === 'bash') ? steps.next(body as object) : undefined;
    if (command === undefined) return reply({ content: steps.writeLastMessage() }, 'stop');
    // OpenCode would end a command after two minutes.
    return call('bash', { command, timeout: Math.ceil(timeoutMs) });
  };
}

function reply(delta: object, reason: string): object[] {
  return [{ choices: [{ index: 0, delta: { role: 'assistant', ...delta }, finish_reason: reason }] }];
}
