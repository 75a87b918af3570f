import { decisionOf } from '../../evidence/approval-events.ts';
import { allOf, lastOf } from '../../evidence/record.ts';
import { readEvents } from '../../evidence/validate.ts';
import { grouped } from '../../stats/grouped.ts';
import type { RecordReader } from './changed-steps.ts';
import { type Compared, compare } from './compare.ts';
import { type Link, REPAIR_RECORD } from './record.ts';
import { listRoundEvents } from './rounds.ts';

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
  const rounds = grouped(listRoundEvents(events), ({ round }) => round);
  const problems = [
    ...(approvals.length > 1 ? ['it was approved more than once'] : []),
    ...(approvals.some(({ hash }) => hash !== lastOf(events, 'proposed')?.hash)
      ? ['the approved hash is not the proposed one']
      : []),
    ...(approvals.length === 0 && rounds.length > 0 ? ['it has a rematch but no approval'] : []),
    ...(allOf(events, 'rematch-planned').length > 1 ? ['its rematch was planned more than once'] : []),
    ...(rounds.some((same) => same.some((event) => event.id !== same[0].id)) ? ['a round was played twice'] : []),
    ...(comparison?.lineage.some((item) => item.id === 'approved-is-applied' && item.ok === false)
      ? ['the rematch did not play the approved patch']
      : []),
  ];
  // A round that was started again has grown since it last ended.
  const ended = rounds.flatMap((same) => allOf(same.slice(-1), 'round-ended'));
  const before = lastOf(events, 'rematch-planned')?.before ?? [];
  const links = [...(opened?.lost ?? []), ...(opened?.won ?? []), ...before, ...ended].map(({ id, head }) => ({
    id,
    head,
  }));
  return { outcome: comparison?.outcome ?? (decision === 'pending' ? null : decision), links, problems, comparison };
}
