import PQueue from 'p-queue';
import { Budget } from '../match/budget.ts';
import { REAL_AGENT_JOBS } from '../match/match.ts';
import type { Plan } from '../match/plan.ts';
import { withArena } from '../match/services.ts';
import { RECORD_FORMAT } from '../record/events.ts';
import { AGENT_SECONDS, type Arena } from '../trial/trial.ts';
import { type Entry, planTriggers, type TriggerOptions } from './plan.ts';
import type { QueryTrial, TriggersEvent } from './record.ts';
import { readTriggers, summarise, type TriggersResult } from './results.ts';
import { tryQuery } from './try-query.ts';

const USUAL_TRIALS = 3;

/** Finds out how often agents load a skill that the prompt doesn't name. Throws a `CrashtestError` on bad input. */
export async function runTriggers(options: TriggerOptions): Promise<TriggersResult> {
  const { plan, entries } = await planTriggers(options);
  return withArena(plan, (arena, playable) => tryAll(arena, playable, entries, options));
}

async function tryAll(arena: Arena, plan: Plan, entries: Entry[], options: TriggerOptions): Promise<TriggersResult> {
  const { store, signal } = arena;
  const { trials: trialsPerQuery = USUAL_TRIALS, timeout = AGENT_SECONDS, onProgress, baseUrl } = options;
  const names = [...new Set(entries.map(({ skill }) => skill.name))];
  const record = store.create<TriggersEvent>(
    'triggers',
    names.length > 3 ? `${names.length} skills` : names.join(', '),
  );
  record.append({
    type: 'triggers-opened',
    format: RECORD_FORMAT,
    source: plan.imported.source,
    sandbox: arena.scratch.host.sandbox.name,
    trialsPerQuery,
    pairings: entries.map(({ skill, subject, agent, queries }) => ({
      ...{ skill: skill.name, skillPath: skill.path, skillHash: skill.snapshot.hash },
      ...{ agent: subject.name, subject: subject.label, agentVersion: agent.version, baseUrl, queries },
    })),
    notices: plan.notices,
  });
  // Round by round, so that a run that stops early has still tried as many queries as it could.
  const round = entries.flatMap((entry, pairing) =>
    entry.queries.map(({ query: text }, query) => ({ entry, text, pairing, query })),
  );
  const wanted = Array.from({ length: trialsPerQuery }, () => round).flat();
  const budget = new Budget(plan.options);
  const announcement = budget.announce(wanted.map(({ entry }) => entry)) ?? [];
  onProgress?.({ type: 'started', id: record.id, planned: wanted.length, notices: plan.notices.concat(announcement) });

  let ended = 0;
  const tryOne = async ({ entry, text, pairing, query }: (typeof wanted)[number], index: number): Promise<void> => {
    const { subject, agent, staged: skill, card } = entry;
    const [id, label] = [String(index), `${skill.name} on query ${query + 1} (${subject.label})`];
    let admitted = await budget.admit(subject, signal);
    for (let attempt = 0; admitted; attempt++) {
      const trial = await tryQuery({ agent, skill, card, query: text, timeoutMs: timeout * 1000 }, arena);
      const waitMs = budget.settle(
        subject,
        { ...trial, outcome: trial.loaded === null ? 'error' : 'victory' },
        attempt,
      );
      if (waitMs !== undefined) onProgress?.({ type: 'backing-off', id, label, waitMs });
      admitted = waitMs !== undefined && (await budget.admit(subject, signal));
      record.append({ type: 'query-tried', pairing, query, retried: admitted, trial });
      if (admitted) continue;
      ended++;
      onProgress?.({ type: 'query-tried', id, label, result: wordFor(trial) });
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

function wordFor({ loaded, error }: QueryTrial): string {
  if (loaded === null) return error ? 'error' : 'no evidence';
  return loaded ? 'loaded' : 'not loaded';
}
