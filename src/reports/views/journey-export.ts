import { CLAIM_MS } from '../../journeys/limits.ts';
import type { Review } from '../../journeys/review/record.ts';

/** How the newest try to file a finding stands. */
export interface ExportState {
  /** `inconclusive` means that the issue may exist. */
  status: 'running' | 'failed' | 'inconclusive';
  repo: string;
  at: string;
  error: string | null;
  /** Whether there is an issue, in words. Empty while the try runs. */
  result: string;
  /** Empty when the error gives it, or there is nothing to do but wait or read. */
  next: string;
}

const NEXT: Record<Review['status'], string> = {
  approved: 'To try again, preview and confirm.',
  draft: 'To try again, approve the draft.',
  rejected: 'To try again, reopen the finding.',
  exported: '',
};

/** Null before the first try, and once the issue is filed. `open` says that the finding can be changed from here. */
export function readExportState(review: Review, open: boolean, now: number): ExportState | null {
  const { attempts, issue } = review;
  const last = attempts.at(-1);
  if (!last || issue) return null;
  const { repo, at } = last;
  const running = last.state === 'running';
  if (running && open && now - Date.parse(at) < CLAIM_MS) {
    return { status: 'running', repo, at, error: null, result: '', next: '' };
  }
  const error = last.error ?? 'Its end was not recorded.';
  // A later refusal says nothing of an earlier try that got no answer.
  const unsure = new Set(attempts.flatMap((each) => (each.unsureSince || each.state === 'running' ? each.repo : [])));
  const isSaid = review.status === 'approved' && error.includes('Preview and confirm again');
  const next = open && !isSaid ? NEXT[review.status] : '';
  if (unsure.size === 0) return { status: 'failed', repo, at, error, result: 'No issue was created.', next };
  const result = `A try got no clear answer, so the issue may exist in ${[...unsure].join(' or ')}.`;
  return { status: 'inconclusive', repo, at, error, result, next: next && `${next} Confirming looks for it first.` };
}
