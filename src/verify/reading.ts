import { type ReadingEvent, titleOfReading } from '../arena/repair/reading/record.ts';
import { decisionOf } from '../evidence/approval-events.ts';
import { hasMask } from '../evidence/bundle/withheld.ts';
import { lastOf } from '../evidence/record.ts';
import { decode } from '../evidence/text.ts';
import { compared, type Verifier } from './kind.ts';

/** A reading is advice, so all that can be checked is that the patch is the one that was decided on. */
export const verifyReading: Verifier<ReadingEvent> = (record, events, { blob }) => {
  const [proposed, approved] = [lastOf(events, 'proposed'), lastOf(events, 'approved')];
  const patch = blob(proposed?.hash ?? '');
  const decision = decisionOf(events);
  return [
    compared('parent', record.parent, null),
    compared('title', record.title, titleOfReading(lastOf(events, 'reading-opened')?.skills ?? [])),
    compared('outcome', record.outcome, decision === 'pending' ? null : decision),
    compared('approved hash', approved?.hash, approved && proposed?.hash),
    {
      check: 'patch',
      differs: patch ? undefined : 'Its patch is missing.',
      lacking: hasMask(decode(patch)) ? "The patch was redacted, so its hash here is not the original's." : undefined,
    },
  ];
};
