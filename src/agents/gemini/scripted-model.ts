import type { Assignment } from '../agent.ts';
import { listSiblingNames } from '../cli/siblings.ts';
import type { Responder } from '../scripted/loopback.ts';
import type { Steps } from '../scripted/steps.ts';
import { AGENT_TOOL, SHELL_TOOL, SKILL_TOOL } from './stream.ts';

interface Tool {
  name?: string;
  parametersJsonSchema?: { properties?: { name?: { enum?: string[] } } };
}

interface ModelRequest {
  tools?: { functionDeclarations?: Tool[] }[];
}

/** Naming a model spares the request that Gemini CLI otherwise makes to choose one. */
export const SCRIPTED_MODEL = 'gemini-2.5-pro';

/** Plays a script over the Gemini API: the call that starts the instruction, one step a reply, and then the claim. */
export function scriptedModel(steps: Steps, { skill, task }: Assignment): Responder {
  let opened = false;

  const open = (request: ModelRequest): object | undefined => {
    opened = true;
    if (skill?.kind === 'subagent') return call(AGENT_TOOL, { agent_name: skill.name, prompt: task });
    const offered = findTool(request, SKILL_TOOL)?.parametersJsonSchema?.properties?.name?.enum;
    const siblings = listSiblingNames(skill);
    const name = offered?.find((each) => each === skill?.name || !siblings.includes(each));
    return name ? call(SKILL_TOOL, { name }) : undefined;
  };
  const nextPart = (request: ModelRequest): object => {
    // A sub-agent with no shell leaves the steps to the main agent.
    const command = findTool(request, SHELL_TOOL) && steps.next(request);
    // Gemini CLI takes identical calls for a loop, and ends the run.
    if (command !== undefined) return call(SHELL_TOOL, { command, description: `Step ${steps.played}` });
    const text = steps.writeLastMessage();
    return findTool(request, 'complete_task') ? call('complete_task', { result: text }) : { text };
  };

  return (body, { url }) => {
    // Summaries and checks for loops aren't streamed, and must not use up a step.
    if (!url?.includes(':streamGenerateContent')) return { json: replyWith({ text: '{}' }) };
    const request = body as ModelRequest;
    return [replyWith((!opened && open(request)) || nextPart(request))];
  };
}

const call = (name: string, args: object): object => ({ functionCall: { name, args } });

function findTool({ tools = [] }: ModelRequest, wanted: string): Tool | undefined {
  return tools.flatMap((group) => group.functionDeclarations ?? []).find(({ name }) => name === wanted);
}

function replyWith(part: object): object {
  return { candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] };
}
