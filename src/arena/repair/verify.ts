import { decisionOf } from '../../evidence/approval-events.ts';
import { allOf, lastOf } from '../../evidence/record.ts';
import { readEvents } from '../../evidence/validate.ts';
import { type Compared, compare, type RecordReader } from './compare.ts';
import { type Link, REPAIR_RECORD } from './record.ts';

export interface RepairVerification {
  /** What the record's listed outcome must be, once it has finished. Null while it is pending. */
  outcome: string | null;
  /** The records that it pins, whose heads the caller must compare. */
  links: Link[];
  problems: string[];
  comparison?: Compared | undefined;
}

/** Works a repair's result out again. It does no I/O. The caller has checked the hashes of events and blobs. */
export function verifyRepair(records: RecordReader, id: string): RepairVerification {
  const events = readEvents(records, REPAIR_RECORD, id);
  const opened = lastOf(events, 'repair-opened');
  const approvals = allOf(events, 'approved');
  const comparison = compare(records, id);
  const decision = decisionOf(events);
  const problems = [
    ...(approvals.length > 1 ? ['it was approved more than once'] : []),
    ...(approvals.some(({ hash }) => hash !== lastOf(events, 'proposed')?.hash)
      ? ['the approved hash is not the proposed one']
      : []),
    ...(approvals.length === 0 && lastOf(events, 'round-ended') ? ['it has a rematch but no approval'] : []),
    ...(comparison?.lineage.some((item) => item.id === 'approved-is-applied' && item.ok === false)
      ? ['the rematch did not play the approved patch']
      : []),
  ];
  const links = [...(opened?.lost ?? []), ...(opened?.won ?? []), ...allOf(events, 'round-ended')].map(
    ({ id, head }) => ({ id, head }),
  );
  return { outcome: comparison?.outcome ?? (decision === 'pending' ? null : decision), links, problems, comparison };
}
