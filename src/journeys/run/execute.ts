import { CrashtestError } from '../../system/errors.ts';
import { findHolding, holds } from '../judge/expect.ts';
import { expectsOnlyAbsences, judgeStep } from '../judge/step.ts';
import { LIMITS } from '../limits.ts';
import { isObserved } from '../plan/check.ts';
import { describeAction, describeExpectation } from '../plan/describe.ts';
import type { Action, Plan, Step } from '../plan/schema.ts';
import type { PageState, StepEnded } from '../record.ts';
import type { Driver } from './drivers.ts';
import type { Consent } from './payment-guard.ts';
import type { Log, Session } from './session.ts';

type Ending = Pick<StepEnded, 'how' | 'problem'>;

export interface Execution {
  plan: Plan;
  session: Session;
  log: Log;
  /** The actions that an earlier run recorded for a step. */
  recorded(step: Step): Action[] | undefined;
  driver(step: Step): Driver | undefined;
}

/** The stop rules, which are asked before every action, on the page as it is then. */
async function checkStopRules({ plan, session }: Execution, step: Step): Promise<Ending | undefined> {
  if (session.unmarkedPayment) return { how: 'blocked' };
  if (!step.stopWhen?.length && !plan.stopWhen?.length) return undefined;
  const page = await session.read();
  if (findHolding(step.stopWhen, page)) return { how: 'stopped' };
  const rule = findHolding(plan.stopWhen, page);
  return (
    rule && { how: 'stuck', problem: `The plan's stop rule allows no further action: ${describeExpectation(rule)}.` }
  );
}

/** Recorded actions are a model's, which no one approved. */
function consentOf({ actions, pays }: Step): Consent {
  if (!actions) return 'model';
  return pays === undefined ? 'unmarked' : pays ? 'pays' : 'no-payment';
}

async function follow(execution: Execution, step: Step, actions: readonly Action[]): Promise<Ending> {
  for (const action of actions) {
    for (let retries = 0; ; retries++) {
      const stop = await checkStopRules(execution, step);
      if (stop) return stop;
      const error = await execution.session.act(step.id, action, step.actions ? 'plan' : 'recording', consentOf(step));
      if (error === undefined) break;
      if (retries < step.retryLimit && !findHolding(step.blockedWhen, execution.session.last.page)) continue;
      return { how: 'stuck', problem: `It no longer matches the page. ${describeAction(action)}: ${error}.` };
    }
  }
  return { how: 'done' };
}

async function drive(execution: Execution, step: Step, driver: Driver): Promise<Ending> {
  const { session } = execution;
  const history: string[] = [];
  let failures = 0;
  for (let turn = 0; turn < LIMITS.turnsPerStep; turn++) {
    session.guard();
    const actions = await driver({ ...session.last, page: await session.read() }, history);
    if (actions.length === 0) {
      // Giving up on an action says nothing about the site, so it must not become a failed checkpoint.
      return failures > 0 ? { how: 'stuck', problem: `The model gave up. ${history.at(-1)}.` } : { how: 'done' };
    }
    for (const action of actions) {
      if (action === 'look') {
        await session.observe(step.id);
        continue;
      }
      const stop = await checkStopRules(execution, step);
      if (stop) return stop;
      const error = await session.act(step.id, action, 'model', 'model');
      history.push(describeAction(action) + (error === undefined ? '' : ` failed: ${error}`));
      failures = error === undefined ? 0 : failures + 1;
      if (findHolding(step.blockedWhen, session.last.page)) return { how: 'stopped' };
      if (failures > step.retryLimit) return { how: 'stuck', problem: `It could not be done. ${history.at(-1)}.` };
      // The rest was chosen for a page that did not come.
      if (error !== undefined) break;
    }
  }
  throw new CrashtestError(
    'turn-limit',
    `The model did not finish the step "${step.id}" in ${LIMITS.turnsPerStep} turns.`,
    {
      next: 'Split the step, or write its actions.',
    },
  );
}

/** Does the steps in order, until code finds a reason to go no further. Gives whether there was none. */
export async function execute(execution: Execution): Promise<boolean> {
  const { plan, session, log } = execution;
  await session.open();
  for (const step of plan.steps) {
    log.append({ type: 'step-started', stepId: step.id });
    session.expectations = [plan.stopWhen, step.stopWhen, step.blockedWhen, step.expect].flatMap((each) => each ?? []);
    const before = session.last;
    const actions = step.actions ?? execution.recorded(step);
    const driver = actions ? undefined : execution.driver(step);
    let ending: Ending = { how: 'unscripted' };
    if (actions) ending = await follow(execution, step, actions);
    else if (driver) ending = await drive(execution, step, driver);

    const ready = (page: PageState): boolean =>
      Boolean(session.unmarkedPayment) ||
      ending.how === 'stuck' ||
      ending.how === 'unscripted' ||
      Boolean(findHolding(step.blockedWhen, page)) ||
      (!expectsOnlyAbsences(step) && (step.expect ?? []).every((expectation) => holds(expectation, page) !== false));
    if (isObserved(step) || session.last === before) await session.observe(step.id, ready);
    if (session.unmarkedPayment) ending = { how: 'blocked', problem: session.unmarkedPayment };
    const ended: StepEnded = { type: 'step-ended', stepId: step.id, ...ending, evidence: session.last.id };
    log.append(ended);
    if ((judgeStep(step, ended, session.last.page).judgement?.status ?? 'pass') !== 'pass') return false;
  }
  session.guard();
  return true;
}
