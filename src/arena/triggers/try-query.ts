import type { Agent } from '../../agents/agent.ts';
import type { AgentEvent } from '../../agents/events.ts';
import { wasLoaded } from '../../agents/skill-reading.ts';
import type { Skill } from '../../skills/skill.ts';
import { clipped } from '../../system/clip.ts';
import type { Card } from '../cards/card.ts';
import type { Services } from '../players/player.ts';
import { explainFailure } from '../trial/trial.ts';
import type { QueryTrial } from './record.ts';

const MAX_STEPS = 20;
const MAX_CHARS = 1000;

interface Attempt {
  agent: Agent;
  skill: Skill;
  /** Only its scenario is used. */
  card: Card;
  query: string;
  timeoutMs: number;
}

/** Gives an agent the query and nothing else, in a new workspace. It rejects only when the run is cancelled. */
export async function tryQuery(attempt: Attempt, services: Services): Promise<QueryTrial> {
  try {
    return await play(attempt, services);
  } catch (error) {
    services.signal.throwIfAborted();
    return { loaded: null, error: explainFailure(error), steps: [] };
  }
}

async function play({ agent, skill, card, query, timeoutMs }: Attempt, services: Services): Promise<QueryTrial> {
  const { workspaces, signal } = services;
  const { redactor } = services.store;
  const workspace = await workspaces.prepare({ ...card, faults: [] }, 1);
  const events: AgentEvent[] = [];
  const emit = async (event: AgentEvent): Promise<void> => void events.push(event);
  const short = (text: string): string => clipped(redactor.text(text), MAX_CHARS);
  return workspace.use(async ({ machine, channel }) => {
    const bare = { task: query, unnamed: true, noClaim: true };
    const ending = await agent.act({ ...bare, machine, channel, skill, timeoutMs, signal, redactor, emit });
    redactor.learnFrom(events);
    const { failure: error, descriptionWithheld, model, usage } = ending;
    const steps = events.flatMap((event) => (event.type === 'step-started' ? event.command : []));
    const said = events.findLast((event) => event.type === 'message')?.text;
    return {
      loaded: wasLoaded(skill, events, ending) ?? null,
      ...{ error, descriptionWithheld, model, usage },
      steps: steps.slice(0, MAX_STEPS).map(short),
      said: said && short(said),
    };
  });
}
