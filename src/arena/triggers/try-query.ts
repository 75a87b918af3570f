import type { Agent } from '../../agents/agent.ts';
import type { AgentEvent } from '../../agents/events.ts';
import { wasLoaded } from '../../agents/skill-reading.ts';
import type { Skill } from '../../skills/skill.ts';
import { clipped } from '../../system/clip.ts';
import { CrashtestError, messageOf } from '../../system/errors.ts';
import { removeTree } from '../../system/files.ts';
import { Channel } from '../../system/machine/channel.ts';
import type { Card } from '../cards/card.ts';
import type { Arena } from '../trial/trial.ts';
import type { QueryTrial } from './record.ts';

const MAX_STEPS = 20;
const MAX_CHARS = 1000;

interface Attempt {
  agent: Agent;
  skill: Skill;
  /** Lends its workspace. Its faults are not planted. */
  card: Card;
  query: string;
  timeoutMs: number;
}

/** Gives an agent the query and nothing else, in a new workspace. It rejects only when the run is cancelled. */
export async function tryQuery(attempt: Attempt, arena: Arena): Promise<QueryTrial> {
  try {
    return await play(attempt, arena);
  } catch (error) {
    arena.signal.throwIfAborted();
    const known = error instanceof CrashtestError;
    const message = known ? error.message : `Crashtest itself failed: ${messageOf(error)}. Please report it.`;
    return { loaded: null, error: { code: known ? error.code : 'internal', message }, steps: [] };
  }
}

async function play({ agent, skill, card, query, timeoutMs }: Attempt, arena: Arena): Promise<QueryTrial> {
  const { scratch, templates, signal } = arena;
  const { redactor } = arena.store;
  const machine = await scratch.copyOf((await templates.of(card)).template.machine, signal);
  const channel = new Channel(machine);
  const events: AgentEvent[] = [];
  const emit = async (event: AgentEvent): Promise<void> => void events.push(event);
  const short = (text: string): string => clipped(redactor.text(text), MAX_CHARS);
  try {
    await channel.open();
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
  } finally {
    await channel.close().catch(() => {});
    removeTree(machine.root);
  }
}
