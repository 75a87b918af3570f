import { Redactor } from '../../evidence/redactor.ts';
import { chooseRoute, type RouteOptions } from '../../models/choose.ts';
import { CrashtestError } from '../../system/errors.ts';
import { listed } from '../judge/check.ts';
import type { EvalChoice } from '../match/options.ts';
import type { Player } from '../players/player.ts';

export type Grader = RouteOptions & { via: string };

/** Who grades each player. Unless one is named, only a model that the user already chose to pay for is asked. */
export async function chooseGraders(
  players: readonly Player[],
  { grader, graderBaseUrl }: EvalChoice,
): Promise<{ graders: Map<Player, Grader>; notices: string[] }> {
  const graders = new Map<Player, Grader>();
  const notices: string[] = [];
  if (grader === 'none') return { graders, notices };
  const [via = '', ...model] = grader?.split(':') ?? [];
  const named = grader === undefined ? undefined : { via, model: model.join(':') || undefined, baseUrl: graderBaseUrl };
  if (named) notices.push(...(await checkGrader(named)));
  const agents = players.filter(({ doesTask }) => doesTask);
  for (const player of agents) {
    const { realModel, agent, name, baseUrl } = player;
    const chosen = named ?? (realModel && agent?.ask ? { via: name, model: agent.model, baseUrl } : undefined);
    if (chosen) graders.set(player, chosen);
  }
  const ungraded = agents.flatMap((player) => (graders.has(player) ? [] : player.label));
  if (ungraded.length > 0) {
    notices.push(`Expectations are not graded for ${listed(ungraded)}. To have a model grade them, add --grader VIA.`);
  }
  if (agents.length < players.length) notices.push("The dummy can't do an eval's task, so it is never graded.");
  return { graders, notices };
}

/** A mistyped flag is refused. A grader that is merely out of reach must not stop the match. */
async function checkGrader(grader: Grader): Promise<string[]> {
  try {
    await chooseRoute(grader, new Redactor());
    return [];
  } catch (error) {
    if (!(error instanceof CrashtestError) || error.code.startsWith('bad-')) throw error;
    return [`The grader will fail. ${error.message}`];
  }
}

export function graderFlags({ grader, graderBaseUrl }: EvalChoice): string[] {
  return [...(grader ? ['--grader', grader] : []), ...(graderBaseUrl ? ['--grader-base-url', graderBaseUrl] : [])];
}
