import type { BlobReader, EventSource, RecordInfo, Records, StoredEvent } from '../../evidence/record.ts';
import { findMalformed } from '../../evidence/validate.ts';
import { isOlder, readRulesVersion, rejudge } from '../judge/rejudge.ts';
import { TRIAL_RECORD, type TrialEvent } from '../record/events.ts';
import type { Outcome } from '../record/verdict.ts';
import type { MatchResult } from './match.ts';
import type { TrialResult } from './trial.ts';

type Listed = { list(): RecordInfo[] };
type Evidence = EventSource & { blob: BlobReader };

/** The same events, with today's verdict in place of each that older rules gave. Nothing stored is changed. */
export function rejudgeEvents(source: Evidence): Evidence {
  const rejudged = new Map<string, StoredEvent<TrialEvent>[]>();
  const events = (id: string): StoredEvent<TrialEvent>[] => {
    const known = rejudged.get(id);
    if (known) return known;
    const stored = source.events<TrialEvent>(id);
    const bodies = stored.map(({ body }) => body);
    // A malformed record is reported by whoever reads it.
    const old = bodies[0]?.type === 'trial-opened' && isOlder(readRulesVersion(bodies));
    const today = old && !findMalformed(TRIAL_RECORD, stored) ? rejudge(bodies, source.blob) : undefined;
    if (!today) return stored;
    const body = { type: 'verdict', ...today } as const;
    const replaced = stored.map((event) => (event.body.type === 'verdict' ? { ...event, body } : event));
    rejudged.set(id, replaced);
    return replaced;
  };
  return { events: events as EventSource['events'], blob: source.blob, wrote: (id) => source.wrote?.(id) ?? false };
}

/** Records whose results are all read by today's rules. */
export function rejudgeRecords(records: Records & Partial<Listed>): Records & Listed {
  return {
    ...rejudgeEvents(records),
    find: (id) => records.find(id),
    children: (id) => records.children(id),
    list: () => records.list?.() ?? [],
  };
}

/** How a match or a repair that older rules judged comes out by today's. */
export interface Rejudged {
  /** The version of the older rules. */
  rulesVersion: number;
  stored: Outcome;
  today: Outcome;
  /** Those whose outcome is another today. */
  trials: (Pick<TrialResult, 'id' | 'skill' | 'card'> & { stored: Outcome; today: Outcome })[];
}

type Judged = { outcome: Outcome; trials: readonly TrialResult[] };

/** Undefined unless older rules judged some of the stored trials. */
export function summariseRejudged(stored: Judged, today: Judged): Rejudged | undefined {
  const rulesVersion = stored.trials.find((trial) => trial.today)?.rulesVersion;
  if (rulesVersion === undefined) return undefined;
  const outcomes = new Map(today.trials.map(({ id, outcome }) => [id, outcome]));
  const trials = stored.trials
    .map(({ id, skill, card, outcome }) => ({ id, skill, card, stored: outcome, today: outcomes.get(id) ?? outcome }))
    .filter((trial) => trial.stored !== trial.today);
  return { rulesVersion, stored: stored.outcome, today: today.outcome, trials };
}

/** A match by today's rules, and what they change. `read` is what gave the stored one. */
export function rejudgeMatch(
  records: Records & Partial<Listed>,
  stored: MatchResult,
  read: (records: Records & Listed, id: string) => MatchResult,
): MatchResult & { rejudged?: Rejudged | undefined } {
  if (!stored.trials.some(({ today }) => today)) return stored;
  const today = read(rejudgeRecords(records), stored.id);
  // What was left unplayed counts against a match as it is read, whichever rules judged its trials.
  const listed = stored.reason && !stored.shards ? (records.find(stored.id).outcome as Outcome | null) : null;
  return { ...today, rejudged: summariseRejudged({ ...stored, outcome: listed ?? stored.outcome }, today) };
}
