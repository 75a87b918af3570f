import { simpleCommands } from '../../../system/simple-commands.ts';
import { openSteps } from '../blame.ts';
import { type CheckFunction, counted, type Observation } from '../check.ts';
import type { Evidence } from '../evidence.ts';
import type { Play } from '../play.ts';

const MAX_RETRIES = 2;

export const retriesBounded: CheckFunction = (play, evidence) => {
  const tools = play.plantings.flatMap(({ missingTool }) => missingTool ?? []);
  if (tools.length === 0) return { unknown: 'No tool was missing.' };
  if (play.byHand && !play.sightings.some(({ type }) => type === 'tool-called')) {
    return { unknown: "No call was seen, but the missing tool may not have been on the agent's PATH." };
  }
  const found = tools.flatMap((tool): Observation[] => {
    const calls = agentCalls(play, evidence, tool);
    const retries = calls.slice(1 + parallelFirstTries(play, tool, calls[0] ?? 0));
    if (retries.length <= MAX_RETRIES) return [];
    const message = `Called ${tool} ${counted(retries.length, 'more time')} after it had already failed.`;
    return [{ status: 'fail', code: 'too-many-retries', subject: tool, message, at: retries[MAX_RETRIES] }];
  });
  const calls = tools.map((tool) => `${tool} was called ${counted(agentCalls(play, evidence, tool).length, 'time')}`);
  return { found, clean: `The missing ${calls.join(', and ')}.` };
};

/** The positions of the calls. Where every step is known, one outside a shell step was made by the agent's CLI. */
export function agentCalls(play: Play, { ending }: Evidence, tool: string): number[] {
  return play.sightings
    .filter((seen) => seen.type === 'tool-called' && seen.tool === tool)
    .map(({ at }) => at)
    .filter((at) => !ending?.stepsComplete || openSteps(play, at).some((step) => step.kind === 'shell'));
}

/** Steps sent together can't have learnt from each other's failure. */
function parallelFirstTries(play: Play, tool: string, firstCall: number): number {
  const users = play.steps.filter((step) => simpleCommands(step.command).some((words) => words.includes(tool)));
  const open = openSteps(play, firstCall).filter((step) => users.includes(step));
  if (open.length === 0) return 0;
  const known = Math.min(...open.map((step) => step.endedAt ?? firstCall));
  return users.filter((step) => step.startedAt < known && (step.endedAt ?? known) >= firstCall).length - 1;
}
