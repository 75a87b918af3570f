import type { Preview } from '../../journeys/review/export.ts';
import { DRAFT_FIELDS, DRAFT_LABELS } from '../../journeys/review/labels.ts';
import type { Review, ReviewStatus } from '../../journeys/review/record.ts';
import { visible } from '../harmless.ts';
import { oneLine, Page, type Paint, type Screen, shortId } from './page.ts';

const INDENT = 22;

export function reviewReport(review: Review, screen: Screen, withNext = true): string {
  const page = new Page(screen);
  const { bold, dim, yellow } = page.colours;
  const field = (label: string, value: string | readonly string[], paint?: Paint): void => {
    const lines = typeof value === 'string' ? [value] : value;
    for (const [at, line] of lines.entries()) {
      page.prose(visible(line), INDENT, paint, dim(`  ${at === 0 ? label : ''}`.padEnd(INDENT)));
    }
  };
  const counted = (value: string | string[]): string | string[] =>
    typeof value === 'string' ? value : value.map((step, at) => `${at + 1}. ${step}`);
  page.raw(
    `${bold(`REVIEW ${shortId(review.run)}`)}  ${review.status}  ${dim(`drafted by ${oneLine(review.author)}`)}`,
  );
  page.gap();
  for (const name of DRAFT_FIELDS) {
    field(DRAFT_LABELS[name], counted(review.draft[name]));
    if (review.edited.includes(name)) field('  originally', counted(review.original[name]), dim);
  }
  page.gap();
  field('What code found', review.facts);
  field(
    'Evidence',
    review.evidence.map(({ caption, screenshot }) => `${caption} (screenshot ${shortId(screenshot)})`),
  );
  if (review.reason) field('Rejected because', review.reason);
  if (review.issue) field('Issue', review.issue.url);
  for (const { repo, error, unsureSince } of review.issue ? [] : review.attempts.slice(-3)) {
    const warning = unsureSince ? ' The issue may exist.' : '';
    field('Export', `${repo}: ${error ?? 'It is under way.'}${warning}`, yellow);
  }
  const next = NEXT[review.status](shortId(review.run), review.draftHash);
  if (withNext && !review.imported && next.length > 0) {
    page.gap();
    page.raw(bold('Next'));
    for (const words of next) page.raw(`  crashtest journey review ${words}`);
  }
  return page.toString();
}

const NEXT: Record<ReviewStatus, (id: string, hash: string) => string[]> = {
  draft: (id, hash) => [`edit ${id} --title TEXT`, `approve ${id} ${hash}`, `reject ${id}`],
  approved: (id) => [`preview ${id} --allow-repo OWNER/NAME`],
  rejected: (id) => [`reopen ${id}`],
  exported: () => [],
};

/** Nothing is wrapped or cut, because a person confirms exactly this. */
export function previewReport({ repo, api, title, body, hash }: Preview, screen: Screen): string {
  const page = new Page(screen);
  const { bold, dim } = page.colours;
  page.raw(`${bold('ISSUE')}  for ${oneLine(repo)}  ${dim(`through ${oneLine(api)}`)}`);
  page.gap();
  page.raw(`  ${bold(visible(title))}`);
  page.gap();
  for (const line of visible(body).split('\n')) page.raw(`  ${line}`);
  page.gap();
  page.raw(dim(`SHA-256 ${oneLine(hash)}`));
  return page.toString();
}
