import type { BlobReader, EventSource, Records, StoredEvent } from '../../evidence/record.ts';
import { findMalformed } from '../../evidence/validate.ts';
import { isOlder, readRulesVersion, rejudge } from '../judge/rejudge.ts';
import { TRIAL_RECORD, type TrialEvent } from '../record/events.ts';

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
  return { events: events as EventSource['events'], blob: source.blob };
}

/** Records whose results are all read by today's rules. */
export function rejudgeRecords(records: Records): Records {
  return { ...rejudgeEvents(records), find: (id) => records.find(id), children: (id) => records.children(id) };
}
