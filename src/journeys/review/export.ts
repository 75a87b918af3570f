import type { Approver } from '../../evidence/approval-events.ts';
import { approve, pendingBytes, propose } from '../../evidence/approvals.ts';
import { canonicalJson } from '../../evidence/hashing.ts';
import { lastOf } from '../../evidence/record.ts';
import type { Store } from '../../evidence/store.ts';
import { readEvents } from '../../evidence/validate.ts';
import type { RecordWriter } from '../../evidence/writer.ts';
import { CrashtestError, messageOf } from '../../system/errors.ts';
import { sha256 } from '../../system/sha256.ts';
import { CLAIM_MS } from '../limits.ts';
import { createIssue, type Filed, findIssue, GitHubError } from './github.ts';
import { issueOf, markerOf } from './issue.ts';
import { requireStatus, takeReview } from './moves.ts';
import { EXPORT, EXPORT_RECORD, type ExportEvent, type Review, readReview } from './record.ts';
import { allowedRepo, type ExportSettings, tokenOf } from './settings.ts';

/** GitHub ends a request after 10 s. Until well after that, an issue that is not listed may still be on its way. */
const SETTLE_MS = 30_000;

/** This machine's clock may be ahead of GitHub's. */
const SKEW_MS = 24 * 3600_000;

interface Letter {
  api: string;
  repo: string;
  title: string;
  body: string;
}

export interface Preview extends Letter {
  /** The id of the proposal. It is used once, and a newer preview voids it. */
  token: string;
  /** Covers where the issue goes as well as what it says. */
  hash: string;
}

export type Exported = Filed & { existing: boolean };

export interface Confirmation {
  token: string;
  hash: string;
}

/** Stores exactly what would be sent, and sends nothing. */
export function previewIssue(store: Store, id: string, settings: ExportSettings, wanted?: string): Preview {
  store.recover();
  return store.atOnce(() => {
    const review = readReview(store, id);
    requireStatus(review, ['approved'], 'previewed');
    const to = { api: settings.api, repo: allowedRepo(settings, wanted) };
    const letter = store.redactor.value({ ...to, ...issueOf(review, settings.publicUrl) });
    const bytes = Buffer.from(canonicalJson(letter));
    const events: ExportEvent[] = [{ type: 'issue-previewed', ...to, revision: review.revision }];
    const token = propose(store, {
      kind: EXPORT,
      title: letter.title,
      parent: review.id,
      scope: review.run,
      bytes,
      events,
    });
    return { ...letter, token, hash: sha256(bytes) };
  });
}

/** The preview that a confirmation names, if it still stands. Changes nothing. */
export function requirePreview(store: Store, review: Review, settings: ExportSettings, given: Confirmation): Preview {
  requireStatus(review, ['approved'], 'exported');
  const stale = (): CrashtestError =>
    new CrashtestError('stale-hash', 'That preview no longer stands, so nothing was sent.', { next: 'Preview again.' });
  const proposal = store.children(review.id ?? '').find(({ id, state }) => id === given.token && state === 'pending');
  if (!proposal) throw stale();
  const previewed = lastOf(readEvents(store, EXPORT_RECORD, proposal.id), 'issue-previewed');
  if (previewed?.revision !== review.revision || previewed.api !== settings.api) throw stale();
  const letter = JSON.parse(pendingBytes(store, proposal.id, given.hash).toString()) as Letter;
  allowedRepo(settings, letter.repo);
  tokenOf(settings);
  return { ...letter, ...given };
}

/** Creates the previewed issue, unless this finding has one. */
export async function confirmExport(
  store: Store,
  id: string,
  settings: ExportSettings,
  given: Confirmation,
  by: Approver,
): Promise<Exported> {
  store.recover();
  const claim = store.atOnce(() => {
    const review = readReview(store, id);
    if (review.issue) return review.issue;
    const preview = requirePreview(store, review, settings, given);
    return { review, preview, writer: approve<ExportEvent>(store, given.token, given.hash, by) };
  });
  if (!('writer' in claim)) return { ...claim, existing: true };
  const { review, preview, writer } = claim;
  const exported = await deliver(review, preview, settings, writer).catch((error: unknown) => {
    const refused = error instanceof GitHubError && error.refused;
    writer.close('finished', 'error', [{ type: 'export-failed', message: messageOf(error), refused }]);
    throw error;
  });
  const { existing: _, ...filed } = exported;
  store.atOnce(() => {
    writer.close('finished', 'exported');
    takeReview(store, review).close('finished', 'exported', [{ type: 'issue-filed', ...filed }]);
  });
  return exported;
}

async function deliver(
  { run, attempts }: Review,
  { repo, title, body }: Letter,
  settings: ExportSettings,
  writer: RecordWriter<ExportEvent>,
): Promise<Exported> {
  const began = Date.now();
  const unsure = attempts.filter(({ unsureSince }) => unsureSince !== null);
  const elsewhere = unsure.find((each) => each.api !== settings.api || !settings.repos.includes(each.repo));
  if (elsewhere) {
    throw new CrashtestError('export-unsettled', `An earlier try may have created it in ${elsewhere.repo}.`, {
      next: `Allow that repository at ${elsewhere.api} again, so that Crashtest can look.`,
    });
  }
  const since = new Date(Math.min(began, ...attempts.map(({ at }) => Date.parse(at))) - SKEW_MS);
  for (const each of new Set([...unsure.map((attempt) => attempt.repo), repo])) {
    const found = await findIssue(settings, each, markerOf(run), since);
    if (found) return { ...found, existing: true };
  }
  const wait = Math.max(...unsure.map(({ unsureSince }) => Date.parse(unsureSince ?? '') + SETTLE_MS)) - began;
  if (wait > 0) {
    throw new CrashtestError('export-unsettled', 'An earlier try got no answer, and its issue may yet appear.', {
      next: `Preview and confirm again in ${Math.ceil(wait / 1000)} s.`,
    });
  }
  // Once the claim has lapsed another process may take it, so nothing is sent near its end.
  if (Date.now() - began > CLAIM_MS / 2) throw new GitHubError('Looking for the issue took too long.', 'Try later.');
  writer.append({ type: 'issue-sending', timeoutMs: settings.timeoutMs });
  return { ...(await createIssue(settings, repo, title, body)), existing: false };
}
