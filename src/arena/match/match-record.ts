import { allOf } from '../../evidence/record.ts';
import type { Store } from '../../evidence/store.ts';
import { readEvents } from '../../evidence/validate.ts';
import type { RecordWriter } from '../../evidence/writer.ts';
import { nameAll } from '../../skills/kinds/wording.ts';
import { CrashtestError } from '../../system/errors.ts';
import { RECORD_FORMAT } from '../record/events.ts';
import { MATCH_RECORD, type MatchEvent } from '../record/match.ts';
import { readTrial, type TrialResult } from '../results/trial.ts';
import type { Plan } from './plan.ts';

export interface OpenMatch {
  record: RecordWriter<MatchEvent>;
  /** The attempts that it has already, oldest first. */
  earlier: TrialResult[];
}

/** Starts a plan's record, or takes over the one that it resumes. */
export function openMatch(store: Store, plan: Plan): OpenMatch {
  return store.atOnce(() =>
    plan.resumes ? reopen(store, plan.resumes) : { record: create(store, plan), earlier: [] },
  );
}

function create(store: Store, plan: Plan): RecordWriter<MatchEvent> {
  const { source, refused, trials, notices, skipped, project, whole, settings } = plan;
  const title = nameAll(trials.flatMap(({ skill }) => skill ?? []));
  const record = store.create<MatchEvent>('match', title, plan.parent);
  record.append({
    type: 'match-opened',
    format: RECORD_FORMAT,
    source,
    planned: trials.length,
    notices,
    refused: refused.map(({ path, message }) => ({ path, message })),
    skipped,
    leftOut: plan.leftOut,
    watchedWaivers: plan.watchedWaivers,
    project: {
      waivers: project.waivers,
      commands: project.commands,
      values: project.values,
      standIns: project.standIns,
      cards: project.defaults.cards.length > 0 ? project.defaults.cards : undefined,
    },
    whole,
    shard: settings.shard,
  });
  return record;
}

function reopen(store: Store, id: string): OpenMatch {
  const record = store.reopen<MatchEvent>(id);
  // Finding it fails if `gc` has just removed it.
  if (!record) throw stillRunning(store.find(id).id);
  const earlier = store.children(id).flatMap((child) => (child.kind === 'trial' ? readTrial(store, child.id) : []));
  const events = readEvents(store, MATCH_RECORD, id);
  const noted = new Set(allOf(events, 'trial-ended').map(({ trial }) => trial));
  // A process that was killed had no time to note its last trials.
  for (const { id: trial, head } of earlier) {
    if (!noted.has(trial)) record.append({ type: 'trial-ended', trial, head, retried: false });
  }
  return { record, earlier };
}

export function stillRunning(id: string): CrashtestError {
  return new CrashtestError('still-running', `Match ${id} is running in another process.`, {
    next: 'Wait for it, or stop that process first.',
  });
}
