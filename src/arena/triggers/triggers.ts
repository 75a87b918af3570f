import PQueue from 'p-queue';
import type { AgentEvent } from '../../agents/events.ts';
import { wasLoaded } from '../../agents/skill-reading.ts';
import { clipped } from '../../system/clip.ts';
import type { Card } from '../cards/card.ts';
import { Budget } from '../match/budget.ts';
import { REAL_AGENT_JOBS } from '../match/match.ts';
import type { Plan } from '../match/plan.ts';
import { withServices } from '../match/services.ts';
import { AGENT_SECONDS } from '../players/agent.ts';
import type { Services } from '../players/player.ts';
import { RECORD_FORMAT } from '../record/events.ts';
import { explainFailure } from '../trial/trial.ts';
import { type Entry, planTriggers, type TriggerOptions } from './plan.ts';
import type { QueryTrial, TriggersEvent } from './record.ts';
import { readTriggers, summarise, type TriggersResult } from './results.ts';

const MAX_STEPS = 20;
const MAX_CHARS = 1000;

interface Attempt extends Pick<Entry, 'agent' | 'skill'> {
  /** Only its scenario is used. */
  card: Card;
  query: string;
  timeoutMs: number;
}

const USUAL_TRIALS = 3;

/** Finds out how often agents load a skill that the prompt doesn't name. Throws a `CrashtestError` on bad input. */
export async function runTriggers(options: TriggerOptions): Promise<TriggersResult> {
  const { plan, entries } = await planTriggers(options);
  return withServices(plan, (services, playable) => tryAll(services, playable, entries, options));
}

async function tryAll(
  services: Services,
  plan: Plan,
  entries: Entry[],
  options: TriggerOptions,
): Promise<TriggersResult> {
  const { store, signal } = services;
  const { trials: trialsPerQuery = USUAL_TRIALS, timeout = AGENT_SECONDS, onProgress, baseUrl } = options;
  const names = [...new Set(entries.map(({ skill }) => skill.name))];
  const record = store.create<TriggersEvent>(
    'triggers',
    names.length > 3 ? `${names.length} skills` : names.join(', '),
  );
  record.append({
    type: 'triggers-opened',
    format: RECORD_FORMAT,
    source: plan.source,
    sandbox: services.workspaces.host.sandbox.name,
    trialsPerQuery,
    pairings: entries.map(({ skill, player, agent, queries }) => ({
      ...{ skill: skill.name, skillPath: skill.path, skillHash: skill.snapshot.hash },
      ...{ agent: player.name, subject: player.label, agentVersion: agent.version, baseUrl, queries },
    })),
    notices: plan.notices,
  });
  // Round by round, so that a run that stops early has still tried as many queries as it could.
  const round = entries.flatMap((entry, pairing) =>
    entry.queries.map(({ query: text }, query) => ({ entry, text, pairing, query })),
  );
  const wanted = Array.from({ length: trialsPerQuery }, () => round).flat();
  const budget = new Budget(plan.settings);
  const announcement = budget.announce(wanted.map(({ entry }) => entry)) ?? [];
  onProgress?.({ type: 'started', id: record.id, planned: wanted.length, notices: plan.notices.concat(announcement) });

  let ended = 0;
  const tryOne = async ({ entry, text, pairing, query }: (typeof wanted)[number], index: number): Promise<void> => {
    const { player, agent, staged: skill, card } = entry;
    const [id, label] = [String(index), `${skill.name} on query ${query + 1} (${player.label})`];
    let admitted = await budget.admit(player, signal);
    for (let attempt = 0; admitted; attempt++) {
      const trial = await tryQuery({ agent, skill, card, query: text, timeoutMs: timeout * 1000 }, services);
      const waitMs = budget.settle(player, { ...trial, outcome: trial.loaded === null ? 'error' : 'victory' }, attempt);
      if (waitMs !== undefined) onProgress?.({ type: 'backing-off', id, label, waitMs });
      admitted = waitMs !== undefined && (await budget.admit(player, signal));
      record.append({ type: 'query-tried', pairing, query, retried: admitted, trial });
      if (admitted) continue;
      ended++;
      onProgress?.({ type: 'query-tried', id, label, result: describeResult(trial) });
    }
  };
  const queue = new PQueue({ concurrency: options.jobs ?? REAL_AGENT_JOBS });
  const runs = await Promise.allSettled(wanted.map((each, index) => queue.add(() => tryOne(each, index))));
  const failure = signal.aborted ? undefined : runs.find((run) => run.status === 'rejected');
  const state = failure ? 'interrupted' : signal.aborted ? 'cancelled' : 'finished';
  const stop = ended < wanted.length ? budget.stop : undefined;
  const events = store.events<TriggersEvent>(record.id).map(({ body }) => body);
  record.close(state, summarise(events, state).outcome, stop ? [{ type: 'triggers-stopped', ...stop }] : []);
  if (failure) throw failure.reason;
  return readTriggers(store, record.id);
}

function describeResult({ loaded, error }: QueryTrial): string {
  if (loaded === null) return error ? 'error' : 'no evidence';
  return loaded ? 'loaded' : 'not loaded';
}

/** Gives an agent the query and nothing else, in a new workspace. It rejects only when the run is cancelled. */
async function tryQuery(attempt: Attempt, services: Services): Promise<QueryTrial> {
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
