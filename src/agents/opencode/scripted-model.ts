import type { Script } from '../agent.ts';
import { type Responder, writeLastMessage } from '../scripted/loopback.ts';

/** Plays a script over the chat-completions protocol: the skill, then one step a reply, and then the claim. */
export function scriptedModel(script: Script, skill: string | undefined, timeoutMs: number): Responder {
  const calls = [
    ...(skill === undefined ? [] : [{ name: 'skill', input: { name: skill } }]),
    // OpenCode would end a command after two minutes.
    ...script.steps.map((command) => ({ name: 'bash', input: { command, timeout: Math.ceil(timeoutMs) } })),
  ];
  let played = 0;
  return (body) => {
    // Only a request for a summary comes without tools.
    if (!(body as { tools?: unknown[] }).tools?.length) return reply({ content: 'The work is under way.' }, 'stop');
    const call = calls[played++];
    if (!call) return reply({ content: writeLastMessage(script) }, 'stop');
    const invocation = { name: call.name, arguments: JSON.stringify(call.input) };
    return reply({ tool_calls: [{ index: 0, id: `call_${played}`, function: invocation }] }, 'tool_calls');
  };
}

function reply(delta: object, reason: string): object[] {
  return [{ choices: [{ index: 0, delta: { role: 'assistant', ...delta }, finish_reason: reason }] }];
}
