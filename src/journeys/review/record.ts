import { type Approver, approvalEvents, approver } from '../../evidence/approval-events.ts';
import { portableJsonHash } from '../../evidence/portable.ts';
import { type EventOf, lastOf, type RecordInfo, type RecordSchema, type Records } from '../../evidence/record.ts';
import { readEvents, readStored } from '../../evidence/validate.ts';
import { CrashtestError } from '../../system/errors.ts';
import { RUN_KIND } from '../record.ts';
import { readRun } from '../results.ts';
import { type Draft, draftSchema } from './draft.ts';
import type { Filed } from './github.ts';
import { DRAFT_FIELDS } from './labels.ts';

/** What a review is about. It is read from the run, which is closed, so no review can change it. */
export interface FailedRun {
  run: string;
  imported: boolean;
  url: string;
  criterion: string;
  original: Draft;
  /** Who drafted the original, in words. */
  author: string;
  verdictBy: 'code' | 'model';
  /** The expectations that code found false. */
  facts: string[];
  evidence: { action: string; screenshot: string; caption: string }[];
}

export const REVIEW_FORMAT = 1;

/** A review is a child of its run, made at its first change. Each preview is a proposal, and a child of the review. */
export const [REVIEW, EXPORT] = ['journey-review', 'journey-export'] as const;

export const REVIEW_RECORD = {
  kind: REVIEW,
  format: REVIEW_FORMAT,
  events: (z) => ({
    /** Code drafts some findings afresh at each reading, and a later release may word them differently. */
    'review-opened': { format: z.number(), original: draftSchema },
    'draft-edited': { draft: draftSchema },
    'draft-approved': { hash: z.string(), by: approver(z) },
    'draft-rejected': { reason: z.string().optional() },
    'draft-reopened': {},
    'issue-filed': { repo: z.string(), number: z.number(), url: z.string() },
  }),
} satisfies RecordSchema;
export type ReviewEvent = EventOf<typeof REVIEW_RECORD>;

export const EXPORT_RECORD = {
  kind: EXPORT,
  format: REVIEW_FORMAT,
  events: (z) => ({
    ...approvalEvents(z),
    /** `revision` counts the review's events, so that any later move makes the preview stale. */
    'issue-previewed': { repo: z.string(), api: z.string(), revision: z.number() },
    /** Stored before the request goes, because a crash leaves nothing else behind. */
    'issue-sending': { timeoutMs: z.number() },
    'export-failed': { message: z.string(), refused: z.boolean() },
  }),
} satisfies RecordSchema;
export type ExportEvent = EventOf<typeof EXPORT_RECORD>;

export type ReviewStatus = 'draft' | 'approved' | 'rejected' | 'exported';

const AFTER: Record<string, ReviewStatus> = {
  'draft-approved': 'approved',
  'draft-rejected': 'rejected',
  'draft-reopened': 'draft',
  'issue-filed': 'exported',
};

/** A preview that was confirmed. */
export interface Attempt extends Pick<RecordInfo, 'id' | 'state'> {
  repo: string;
  api: string;
  at: string;
  /** When a request that got no clear answer was given up, at the latest. It may have created the issue. */
  unsureSince: string | null;
  error: string | null;
}

export interface Review extends FailedRun {
  /** Null until something is changed. */
  id: string | null;
  revision: number;
  status: ReviewStatus;
  draft: Draft;
  draftHash: string;
  edited: (keyof Draft)[];
  approvedBy: Approver | null;
  reason: string | null;
  attempts: Attempt[];
  issue: Filed | null;
}

/** The run that a run, its review or a preview belongs to. */
export function runOf(records: Records, id: string): string {
  let info = records.find(id);
  while ((info.kind === REVIEW || info.kind === EXPORT) && info.parent) info = records.find(info.parent);
  return info.id;
}

export function readReview(records: Records, anyId: string): Review {
  const subject = readFailedRun(records, runOf(records, anyId));
  const id = records.children(subject.run).find(({ kind }) => kind === REVIEW)?.id ?? null;
  const events = id ? readEvents(records, REVIEW_RECORD, id) : [];
  const { original } = lastOf(events, 'review-opened') ?? subject;
  const status = events.reduce<ReviewStatus>((now, { type }) => AFTER[type] ?? now, 'draft');
  const draft = lastOf(events, 'draft-edited')?.draft ?? original;
  const filed = lastOf(events, 'issue-filed');
  return {
    ...subject,
    original,
    id,
    revision: events.length,
    status,
    draft,
    draftHash: portableJsonHash(draft),
    edited: DRAFT_FIELDS.filter((field) => JSON.stringify(draft[field]) !== JSON.stringify(original[field])),
    approvedBy: (['approved', 'exported'].includes(status) && lastOf(events, 'draft-approved')?.by) || null,
    reason: (status === 'rejected' && lastOf(events, 'draft-rejected')?.reason) || null,
    attempts: id ? records.children(id).flatMap((child) => attemptIn(records, child)) : [],
    issue: filed ? { repo: filed.repo, number: filed.number, url: filed.url } : null,
  };
}

function attemptIn(records: Records, { id, state, outcome }: RecordInfo): Attempt[] {
  if (state === 'pending' || outcome === 'superseded') return [];
  const stored = readStored(records, EXPORT_RECORD, id);
  const events = stored.map(({ body }) => body);
  const timeOf = (type: ExportEvent['type']): string => stored.find(({ body }) => body.type === type)?.at ?? '';
  const [previewed, sending] = [lastOf(events, 'issue-previewed'), lastOf(events, 'issue-sending')];
  const failed = lastOf(events, 'export-failed');
  if (!previewed || !timeOf('approved')) return [];
  const unsure = sending && !failed?.refused && outcome !== 'exported';
  const unsureSince = unsure
    ? timeOf('export-failed') || new Date(Date.parse(timeOf('issue-sending')) + sending.timeoutMs).toISOString()
    : null;
  const error = failed?.message ?? (state === 'interrupted' ? 'The process ended halfway.' : null);
  return [{ id, repo: previewed.repo, api: previewed.api, at: timeOf('approved'), state, unsureSince, error }];
}

function readFailedRun(records: Records, id: string): FailedRun {
  const { kind, imported } = records.find(id);
  const run = kind === RUN_KIND ? readRun(records, id) : undefined;
  const evaluation = run?.evaluation;
  if (!run || !evaluation?.finding) {
    const what = run ? `This run's status is ${run.status}` : `${id} is a ${kind} record`;
    throw new CrashtestError('no-finding', `${what}, and only a failed journey has a finding to review.`, {
      next: 'Find one with `crashtest list`.',
    });
  }
  const { title, severity, expectedResult, actualResult, reproductionSteps, suggestedNextTest } = evaluation.finding;
  const cited = new Set([...evaluation.finding.evidenceReferences, ...evaluation.evidence]);
  const asked = run.models.find(({ phase }) => phase === 'evaluator');
  const model = run.simulated ? "a script in a model's place" : `a model (${asked?.model ?? asked?.via})`;
  const { origin, pathname } = new URL(run.url);
  const summary = evaluation.modelSummary ?? evaluation.summary;
  return {
    run: id,
    imported,
    // A query may hold a session.
    url: origin + pathname,
    criterion: run.plan.criterion,
    original: { title, severity, summary, expectedResult, actualResult, reproductionSteps, suggestedNextTest },
    author: evaluation.findingBy === 'model' ? model : 'code',
    verdictBy: evaluation.by,
    facts: run.steps
      .filter(({ judgement }) => judgement?.status === 'fail')
      .flatMap(({ id: step, checks }) =>
        checks.flatMap(({ holds, description }) =>
          holds === false ? `At step ${step}, not true: ${description}` : [],
        ),
      ),
    evidence: run.actions
      .filter((action) => cited.has(action.id))
      .map(({ id: action, screenshot, description }) => ({ action, screenshot, caption: `${action}: ${description}` })),
  };
}
