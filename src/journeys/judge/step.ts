import { describeExpectation } from '../plan/describe.ts';
import type { Expectation, Step } from '../plan/schema.ts';
import type { PageState, StepEnded, Verdict } from '../record.ts';
import type { CheckResult, Judgement } from '../types.ts';
import { checkAll, findHolding, needsScroll } from './expect.ts';

export const describeChecks = (checks: readonly CheckResult[]): string =>
  checks.map(({ description }) => description).join('; ');

const isAbsence = ({ absent, count }: Expectation): boolean => absent || count === 0;

/** Such a step holds on a page that has not been drawn yet. */
export const expectsOnlyAbsences = ({ expect = [] }: Step): boolean =>
  expect.some(isAbsence) && expect.every((each) => isAbsence(each) || each.url);

/** No judgement means that the run may go on and, for a checkpoint, that it is left to a model. */
export function judgeStep(
  step: Step,
  ended: StepEnded,
  page: PageState,
): { checks: CheckResult[]; judgement?: Judgement } {
  const ruled = (status: Verdict, reason: string, checks: CheckResult[] = []) => ({
    checks,
    judgement: { status, by: 'code' as const, reason, evidence: [ended.evidence] },
  });
  if (ended.how === 'blocked') return ruled('blocked', ended.problem ?? 'It would have paid.');
  const blocker = findHolding(step.blockedWhen, page);
  if (blocker) return ruled('blocked', `A prerequisite is unavailable: ${describeExpectation(blocker)}.`);
  if (ended.how === 'unscripted') {
    return ruled('inconclusive', 'It has no actions, and no model chose any. Write them, or run it with a model.');
  }
  if (ended.how === 'stuck') return ruled('inconclusive', ended.problem ?? 'It could not be done.');

  const checks = checkAll(step.expect, page);
  const broken = checks.filter(({ holds }) => holds === false);
  const waiting = checks.filter(({ expectation, holds }) => !holds && needsScroll(expectation, page));
  const advice = 'It is transparent and outside the window. If it fades in, `scroll` to it first.';
  if (broken.length > 0) {
    const fades = broken.every((check) => waiting.includes(check));
    const reason = `Expected, but not so: ${describeChecks(broken)}.${fades ? ` ${advice}` : ''}`;
    if (step.checkpoint) return ruled('fail', reason, checks);
    return ruled(
      'inconclusive',
      `${reason} It is no checkpoint, so the journey lost its way before it could tell.`,
      checks,
    );
  }
  if (waiting.length > 0) return ruled('inconclusive', `Not proven: ${describeChecks(waiting)}. ${advice}`, checks);
  if (checks.some(({ holds }) => holds === null)) {
    const why = page.text.includes('[redacted]') ? 'too big, or too much of it is masked,' : 'too big';
    return ruled('inconclusive', `The page is ${why} to be checked whole.`, checks);
  }
  if (expectsOnlyAbsences(step) && page.text === '' && !page.elements.some(({ name }) => name))
    return ruled('inconclusive', 'The page is blank, so what it lacks proves nothing.', checks);
  return step.checkpoint && checks.length > 0
    ? ruled('pass', `As expected: ${describeChecks(checks)}.`, checks)
    : { checks };
}
