import type { Approver } from '../../evidence/approval-events.ts';
import type { Store } from '../../evidence/store.ts';
import type { RecordWriter } from '../../evidence/writer.ts';
import { CrashtestError } from '../../system/errors.ts';
import { CLAIM_MS } from '../limits.ts';
import { type Draft, draftSchema } from './draft.ts';
import { REVIEW, REVIEW_FORMAT, type Review, type ReviewEvent, type ReviewStatus, readReview } from './record.ts';

const NEXT: Record<ReviewStatus, string> = {
  draft: 'Approve it first, or go on editing.',
  approved: 'Export it, or reject and reopen it to edit.',
  rejected: 'Reopen it first.',
  exported: 'That is final: change the issue on GitHub.',
};

/** Call it inside a transaction, so that it still holds for what is written next. */
export function requireStatus(review: Review, from: readonly ReviewStatus[], verb: string): void {
  const { imported, status, attempts } = review;
  if (imported) {
    throw new CrashtestError('imported-record', 'This run came from a bundle, so it can only be read.', {
      next: 'Run the journey here to review it.',
    });
  }
  if (!from.includes(status)) {
    const now = status === 'draft' ? 'a draft' : status;
    throw new CrashtestError('wrong-stage', `The finding is ${now}, so it can't be ${verb}.`, { next: NEXT[status] });
  }
  if (attempts.some(({ state, at }) => state === 'running' && Date.now() - Date.parse(at) < CLAIM_MS)) {
    throw new CrashtestError('already-exporting', 'The finding is being exported right now.', {
      next: 'Wait for that to end.',
    });
  }
}

/** Takes the review's record, inside a transaction. */
export function takeReview(store: Store, { id, run, original }: Review): RecordWriter<ReviewEvent> {
  if (id === null) {
    const opened = store.create<ReviewEvent>(REVIEW, original.title, run);
    opened.append({ type: 'review-opened', format: REVIEW_FORMAT, original });
    return opened;
  }
  const writer = store.resume<ReviewEvent>(id);
  if (writer) return writer;
  throw new CrashtestError('not-pending', `Review ${id} is closed.`, { next: 'Look at it with `crashtest show`.' });
}

function move(store: Store, id: string, from: ReviewStatus[], verb: string, to: (now: Review) => ReviewEvent): Review {
  store.recover();
  return store.atOnce(() => {
    const review = readReview(store, id);
    requireStatus(review, from, verb);
    const [event, writer] = [to(review), takeReview(store, review)];
    writer.append(event);
    writer.park('pending');
    return readReview(store, id);
  });
}

export function editDraft(store: Store, id: string, changes: Partial<Record<keyof Draft, unknown>>): Review {
  return move(store, id, ['draft'], 'edited', (review) => {
    const given = Object.entries(changes).filter(([, value]) => value !== undefined);
    const { data, error } = draftSchema.safeParse({ ...review.draft, ...Object.fromEntries(given) });
    if (data) return { type: 'draft-edited', draft: data };
    const problems = error.issues.map(({ path, message }) => `${path.join('.') || 'The draft'}: ${message}.`);
    throw new CrashtestError('bad-draft', problems.join(' '), { next: 'Nothing was changed.' });
  });
}

/** Throws unless `hash` is that of a draft that waits for approval. */
export function requireDraft(review: Review, hash: string): void {
  requireStatus(review, ['draft'], 'approved');
  if (hash.trim().toLowerCase() === review.draftHash) return;
  throw new CrashtestError('wrong-hash', 'That is not the whole hash of the draft as it is now.', {
    next: `Read it again with \`crashtest journey review ${review.run}\`.`,
  });
}

/** It sends nothing. */
export function approveDraft(store: Store, id: string, hash: string, by: Approver): Review {
  return move(store, id, ['draft'], 'approved', (review) => {
    requireDraft(review, hash);
    return { type: 'draft-approved', hash: review.draftHash, by };
  });
}

export function rejectDraft(store: Store, id: string, reason?: string): Review {
  return move(store, id, ['draft', 'approved'], 'rejected', () => ({ type: 'draft-rejected', reason }));
}

export function reopenDraft(store: Store, id: string): Review {
  return move(store, id, ['rejected'], 'reopened', () => ({ type: 'draft-reopened' }));
}
