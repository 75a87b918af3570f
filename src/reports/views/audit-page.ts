import type { Outcome } from '../../audit/judge/status.ts';
import { type AuditResult, readAudit } from '../../audit/record.ts';
import type { Records } from '../../evidence/record.ts';
import { countsOf, worstFirst } from './audit.ts';

export interface AuditView extends AuditResult {
  /** Of all the recordings, while `recordings` holds one page. */
  counts: Record<Outcome, number>;
  page: number;
  pages: number;
}

const PAGE_SIZE = 20;

export function auditView(records: Records, id: string, place: { page?: number | undefined } = {}): AuditView {
  const audit = readAudit(records, id);
  const pages = Math.max(Math.ceil(audit.recordings.length / PAGE_SIZE), 1);
  const page = Math.min(place.page ?? 1, pages);
  const recordings = worstFirst(audit.recordings).slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
  return { ...audit, recordings, counts: countsOf(audit.recordings), page, pages };
}
