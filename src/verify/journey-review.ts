import { decisionOf } from '../evidence/approval-events.ts';
import { hasMask } from '../evidence/bundle/withheld.ts';
import { portableJsonHash } from '../evidence/portable.ts';
import { type EventOf, lastOf } from '../evidence/record.ts';
import { readEvents } from '../evidence/validate.ts';
import { type NOTE_RECORD, titleOfNote } from '../journeys/catalogue/note.ts';
import { PLAN_KIND, RUN_KIND } from '../journeys/record.ts';
import { EXPORT_RECORD, type ExportEvent, type ReviewEvent } from '../journeys/review/record.ts';
import { checkSingleEvent, childrenOf, compared, type Recheck, type Verifier } from './kind.ts';

/** Only GitHub can say that the issue exists. This checks that an approval and a confirmation came before it. */
export const verifyJourneyReview: Verifier<ReviewEvent> = (record, events, context) => {
  const filed = lastOf(events, 'issue-filed');
  const checks = [...approvedDraft(events), compared('outcome', record.outcome, filed ? 'exported' : null)];
  if (!filed) return checks;
  const eventsOf = (id: string): ExportEvent[] => readEvents(context, EXPORT_RECORD, id);
  const tries = childrenOf(record, context).filter((child) => lastOf(eventsOf(child.id), 'approved'));
  // The last try may have found the issue where an earlier one sent it.
  const confirmed =
    tries.some(({ outcome }) => outcome === 'exported') &&
    tries.some((child) => lastOf(eventsOf(child.id), 'issue-previewed')?.repo === filed.repo);
  const approved = events[events.indexOf(filed) - 1]?.type === 'draft-approved';
  const differs = approved && confirmed ? undefined : 'Its issue was not approved and confirmed.';
  return [...checks, { check: 'consent', differs }];
};

/** An approval that stands must be of the draft as it is now. */
function approvedDraft(events: ReviewEvent[]): Recheck[] {
  const decided = events.findLast(({ type }) => /^draft-(approved|rejected|reopened)$/.test(type));
  if (decided?.type !== 'draft-approved') return [];
  const draft = lastOf(events, 'draft-edited')?.draft ?? lastOf(events, 'review-opened')?.original ?? null;
  const masked = hasMask(JSON.stringify(draft));
  return [{ ...compared('approved draft', decided.hash, portableJsonHash(draft)), masked, incidental: true }];
}

export const verifyJourneyExport: Verifier<ExportEvent> = (record, events) => {
  const [proposed, approved] = [lastOf(events, 'proposed'), lastOf(events, 'approved')];
  const ended = approved ? (lastOf(events, 'export-failed') ? 'error' : 'exported') : decisionOf(events);
  return [
    ...(approved ? [compared('confirmed hash', approved.hash, proposed?.hash)] : []),
    compared('outcome', record.outcome, record.state === 'finished' ? ended : null),
  ];
};

/** It only labels its parent. */
export const verifyDemoNote: Verifier<EventOf<typeof NOTE_RECORD>> = (record, events, { records }) => {
  const [note, parent] = [lastOf(events, 'demo-noted')?.note, records.get(record.parent ?? '')?.kind];
  return [
    { check: 'parent', differs: parent === PLAN_KIND || parent === RUN_KIND ? undefined : 'It labels no plan or run.' },
    ...checkSingleEvent(record, events),
    ...(note ? [compared('title', record.title, titleOfNote(note))] : []),
  ];
};
