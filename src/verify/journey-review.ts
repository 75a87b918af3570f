import { decisionOf } from '../evidence/approval-events.ts';
import { lastOf } from '../evidence/events.ts';
import type { ExportEvent, ReviewEvent } from '../journeys/review/record.ts';
import { bodiesOf, childrenOf, compared, type Verifier } from './kind.ts';

/** Only GitHub can say that the issue exists. This checks that an approval and a confirmation came before it. */
export const verifyJourneyReview: Verifier = (record, context) => {
  const events = bodiesOf<ReviewEvent>(record);
  const filed = events.findIndex(({ type }) => type === 'issue-filed');
  const outcome = compared('outcome', record.outcome, filed < 0 ? null : 'exported');
  if (filed < 0) return [outcome];
  const confirmed = childrenOf(record, context).some((child) => child.outcome === 'exported');
  const agreed = confirmed && events[filed - 1]?.type === 'draft-approved';
  return [outcome, { check: 'consent', differs: agreed ? undefined : 'Its issue was not approved and confirmed.' }];
};

export const verifyJourneyExport: Verifier = (record) => {
  const events = bodiesOf<ExportEvent>(record);
  const [proposed, approved] = [lastOf(events, 'proposed'), lastOf(events, 'approved')];
  const ended = approved ? (lastOf(events, 'export-failed') ? 'error' : 'exported') : decisionOf(events);
  return [
    ...(approved ? [compared('confirmed hash', approved.hash, proposed?.hash)] : []),
    compared('outcome', record.outcome, record.state === 'finished' ? ended : null),
  ];
};

/** It only labels its parent. */
export const verifyDemoNote: Verifier = (record) => [compared('outcome', record.outcome, null)];
