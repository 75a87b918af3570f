import type { Script } from '../agent.ts';
import { type Responder, writeLastMessage } from '../scripted/loopback.ts';
import { SHELL_TOOL, SKILL_TOOL } from './stream.ts';

interface ModelRequest {
  tools?: {
    functionDeclarations?: { name?: string; parametersJsonSchema?: { properties?: { name?: { enum?: string[] } } } }[];
  }[];
}

/** Naming a model spares the request that Gemini CLI otherwise makes to choose one. */
export const SCRIPTED_MODEL = 'gemini-2.5-pro';

/** Plays a script over the Gemini API: the skill that is on offer, one step a reply, and then the claim. */
export function scriptedModel(script: Script): Responder {
  const steps = [...script.steps];
  let opened = false;

  const nextPart = (request: ModelRequest): object => {
    const name = opened ? undefined : offeredSkill(request);
    opened = true;
    if (name) return { functionCall: { name: SKILL_TOOL, args: { name } } };
    const command = steps.shift();
    if (command === undefined) return { text: writeLastMessage(script) };
    // Gemini CLI takes identical calls for a loop, and ends the run.
    const description = `Step ${script.steps.length - steps.length}`;
    return { functionCall: { name: SHELL_TOOL, args: { command, description } } };
  };

  return (body, { url }) => {
    // Summaries and checks for loops aren't streamed, and must not use up a step.
    if (!url?.includes(':streamGenerateContent')) return { json: replyWith({ text: '{}' }) };
    return [replyWith(nextPart(body as ModelRequest))];
  };
}

function offeredSkill({ tools = [] }: ModelRequest): string | undefined {
  const tool = tools.flatMap((group) => group.functionDeclarations ?? []).find(({ name }) => name === SKILL_TOOL);
  return tool?.parametersJsonSchema?.properties?.name?.enum?.[0];
}

function replyWith(part: object): object {
  return { candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] };
}
