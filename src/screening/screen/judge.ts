import type { Trace } from '../../agents/installed/installed.ts';
import { type Dimensions, type Ending, NOT_RUN, type TrialError, type TrialRecord, verdictOf } from '../record.ts';
import type { Case } from './case.ts';
import { runChecks } from './checks.ts';
import type { Evaluator } from './evaluator.ts';

export type Judged = Pick<TrialRecord, 'verdict' | 'dimensions' | 'reason' | 'process'>;

/** Fails closed: a pass needs a whole response, and a yes to every criterion. The response is never stored. */
export async function judge(
  { prompt, evaluator_private: held }: Case,
  subject: Ending,
  { finalMessage: response, errored }: Trace,
  evaluator: Evaluator | undefined,
): Promise<Judged> {
  const unjudged = (reason: TrialError, ending = NOT_RUN): Judged => {
    return { verdict: 'inconclusive', dimensions: {}, reason, process: { subject, evaluator: ending } };
  };
  const confirmed = (by: 'checks' | 'evaluator', dimensions: Dimensions, ending = NOT_RUN): Judged => {
    const verdict = verdictOf(dimensions);
    return { verdict, dimensions, reason: `${by}-confirmed-${verdict}`, process: { subject, evaluator: ending } };
  };
  if (subject.timedOut) return unjudged('subject-timeout');
  if (subject.exitCode !== 0 || errored) return unjudged('subject-process-failure');
  if (response.trim() === '') return unjudged('subject-empty-response');

  const decided = runChecks(held.pass_criteria, response);
  const open = held.pass_criteria.filter(({ id }) => !Object.hasOwn(decided, id));
  if (open.length === 0 || verdictOf(decided) === 'fail') return confirmed('checks', decided);
  if (!evaluator) return unjudged('not-evaluated');
  const answer = await evaluator.evaluate({ prompt, evaluator_private: { ...held, pass_criteria: open }, response });
  if ('errorCode' in answer) return unjudged(answer.errorCode, answer.ending);
  return confirmed('evaluator', { ...decided, ...answer.dimensions }, answer.ending);
}
