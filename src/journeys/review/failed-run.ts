import type { Records } from '../../evidence/record.ts';
import { CrashtestError } from '../../system/errors.ts';
import { RUN_KIND } from '../record.ts';
import { readRun } from '../results.ts';
import type { Draft } from './draft.ts';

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

export function readFailedRun(records: Records, id: string): FailedRun {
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
