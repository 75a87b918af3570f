import { portableHash } from '../../evidence/portable.ts';
import { CrashtestError } from '../../system/errors.ts';
import { DRAFT_LABELS } from './labels.ts';
import { escapeLine, escapeParagraphs, joinLines } from './markdown.ts';
import type { Review } from './record.ts';

const [MAX_TITLE, MAX_BODY] = [256, 65_536];

const APPROVALS = {
  prompt: 'at a terminal',
  arcade: 'in the Arcade',
  flag: 'with `--yes`, so perhaps by a script',
  demo: 'by the demo',
};

/** It follows from the run alone, so a store that is restored from a backup still finds its issue. */
export function markerOf(run: string): string {
  const uuid = portableHash(`finding ${run}`).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-8$3-8$4-$5');
  return `<!-- crashtest-finding: ${uuid} -->`;
}

export function issueOf(review: Review, publicUrl: string | undefined): { title: string; body: string } {
  const { run, draft } = review;
  const section = (name: string, text: string): string[] => (text ? [`## ${name}`, text] : []);
  const evidence = review.evidence.map(({ screenshot, caption }) => {
    const link = publicUrl ? `[screenshot](${publicUrl}/api/journeys/${run}/screenshots/${screenshot})` : 'screenshot';
    return `- ${escapeLine(caption)} (${link}, SHA-256 \`${screenshot}\`)`;
  });
  const report = publicUrl
    ? `[The whole report](${publicUrl}/journeys/${run})`
    : `The screenshots are not attached. Whoever ran this can share them: \`crashtest export ${run} --out FILE\`.`;
  const body = [
    markerOf(run),
    ...section('Summary', escapeParagraphs(draft.summary)),
    ...section('Acceptance criterion', `${escapeParagraphs(review.criterion)}\n\nTested at ${escapeLine(review.url)}`),
    ...section('Expected', escapeParagraphs(draft.expectedResult)),
    ...section('Actual', escapeParagraphs(draft.actualResult)),
    ...section(
      'Steps to reproduce',
      draft.reproductionSteps.map((step, at) => `${at + 1}. ${escapeLine(step)}`).join('\n'),
    ),
    ...section('What code found', review.facts.map((fact) => `- ${escapeLine(fact)}`).join('\n')),
    ...section('Evidence', `${evidence.join('\n')}\n\n${report}`),
    ...section('Next test', escapeParagraphs(draft.suggestedNextTest)),
    ...section('Who wrote what', describeAuthors(review)),
  ].join('\n\n');
  if (body.length > MAX_BODY) {
    throw new CrashtestError('issue-too-long', `The issue has ${body.length} characters; GitHub takes ${MAX_BODY}.`, {
      next: 'Reject the finding, reopen it, and shorten it.',
    });
  }
  // A title has no code spans to keep a mention quiet.
  const title = `[Crashtest/${draft.severity.toUpperCase()}] ${joinLines(draft.title).replace(/(?<!\w)@(?=\w)/g, '＠')}`;
  return { title: title.slice(0, MAX_TITLE).replace(/\p{Cs}$/u, ''), body };
}

function describeAuthors({ run, author, verdictBy, edited, approvedBy }: Review): string {
  const changed = edited.map((field) => DRAFT_LABELS[field].toLowerCase()).join(', ');
  return [
    `Crashtest captured the evidence in a browser, in run \`${run}\`.`,
    verdictBy === 'code' ? 'Code reached the verdict.' : "The verdict is a model's judgement.",
    `The finding was drafted by ${escapeLine(author)}.`,
    changed ? `Edited in review: ${changed}.` : 'Nothing was edited in review.',
    `It was approved ${APPROVALS[approvedBy ?? 'flag']}.`,
  ]
    .map((line) => `- ${line}`)
    .join('\n');
}
