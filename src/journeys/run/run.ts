import type { Store } from '../../evidence/store.ts';
import { watchForCancel } from '../../system/cancel-request.ts';
import { CrashtestError, messageOf } from '../../system/errors.ts';
import { openBrowser } from '../browser/browser.ts';
import { checkTarget } from '../browser/target.ts';
import { judge } from '../judge/judge.ts';
import { LIMITS } from '../limits.ts';
import { checkHostname } from '../plan/check.ts';
import { notRecorded, type Recorded, readRecordedPlan } from '../plan/recorded.ts';
import { JOURNEY_FORMAT, RUN_KIND, type RunEvent, type RunOpened } from '../record.ts';
import { readPlan, readRun, titleOf } from '../results.ts';
import type { PlanResult, RunOptions, RunResult, StartedRun } from '../types.ts';
import { createDriver } from './drivers.ts';
import { evaluate } from './evaluator.ts';
import { execute } from './execute.ts';
import { PaymentGuard } from './payment-guard.ts';
import { Secrets } from './secrets.ts';
import { type Log, Session } from './session.ts';

/** Runs an approved plan. A model, if there is one, acts in the steps that have no written actions. */
export function startRun(store: Store, planId: string, options: RunOptions = {}): StartedRun {
  const source = readPlan(store, planId);
  return start(store, { source, plan: source.plan }, 'run', options);
}

/** Does written or recorded actions again, and judges what the page shows now. A model, if there is one, only judges. */
export function startReplay(store: Store, planOrRunId: string, options: RunOptions = {}): StartedRun {
  const recorded = readRecordedPlan(store, planOrRunId);
  const lacking = recorded.plan.steps.find(({ actions }) => !actions);
  if (lacking && !recorded.run) throw notRecorded(recorded, lacking.id);
  return start(store, recorded, 'replay', options);
}

function checkApproved(store: Store, { id, decision }: PlanResult): void {
  if (store.find(id).imported) {
    throw new CrashtestError('imported-record', 'This plan came from a bundle, so someone else approved it.', {
      next: `Write it to a file with \`crashtest journey save ${id.slice(0, 8)} --out plan.yaml\`, read it, and run that.`,
    });
  }
  if (decision === 'approved') return;
  throw new CrashtestError('not-approved', `This plan is ${decision}, and only an approved one runs.`, {
    next: `Read it with \`crashtest show ${id.slice(0, 8)}\`.`,
  });
}

function start(store: Store, recorded: Recorded, mode: RunOpened['mode'], options: RunOptions): StartedRun {
  const { source } = recorded;
  const { plan, planHash } = source;
  const { model, login, url = plan.url, allowLocal = false } = options;
  checkApproved(store, source);
  checkTarget(url, allowLocal);
  checkHostname(plan, url);
  const secrets = new Secrets(plan, options.secrets, login);

  const writer = store.create<RunEvent>(RUN_KIND, titleOf(plan), source.id);
  const events: RunEvent[] = [];
  const log: Log = {
    redactor: store.redactor,
    put: (content) => writer.put(content),
    append(event) {
      const stored = writer.append(event);
      events.push(stored);
      options.onEvent?.(stored);
    },
  };
  const simulated =
    source.simulated ||
    Boolean(model?.simulated) ||
    (recorded.run !== undefined && readRun(store, recorded.run).simulated);
  const settings = {
    planHash,
    mode,
    url: secrets.mask(url),
    replays: recorded.run,
    simulated,
    login: Boolean(login),
    allowLocal,
  };
  log.append({ type: 'journey-opened', format: JOURNEY_FORMAT, ...settings });

  const limitMs = Math.min(Math.ceil(options.timeoutMs ?? LIMITS.runMs), LIMITS.runMs);
  const expired = AbortSignal.timeout(limitMs);
  const asked = new AbortController();
  const stopWatching = watchForCancel(store.home, writer.id, (reason) => asked.abort(reason));
  const cancelled = AbortSignal.any([asked.signal, ...(options.signal ? [options.signal] : [])]);
  const signal = AbortSignal.any([expired, cancelled]);

  const browse = async (): Promise<void> => {
    signal.throwIfAborted();
    const browser = await openBrowser({ url, allowLocal, ...(login && { login }), signal });
    try {
      log.append({ type: 'browser-opened' });
      const waitMs = (plan.waitSeconds ?? LIMITS.waitSeconds) * 1000;
      const session = new Session(
        browser,
        {
          page: browser.page,
          secrets,
          payments: new PaymentGuard(browser.page),
          planned: plan.url,
          start: url,
          waitMs,
        },
        log,
        signal,
      );
      const executing = execute({
        plan,
        session,
        log,
        recorded: (step) => recorded.plan.steps.find(({ id }) => id === step.id)?.actions,
        driver: (step) => (model && mode === 'run' ? createDriver(model, plan, step, log, signal) : undefined),
      });
      const clean = await untilAborted(executing, signal);
      session.guard();
      if (clean && options.onLogin) options.onLogin(await browser.page.context().storageState());
    } finally {
      await browser.close();
      log.append({ type: 'browser-closed', refused: browser.refused().map(secrets.mask) });
    }
  };

  const stopped = (error: unknown): Extract<RunEvent, { type: 'journey-stopped' }> => {
    const type = 'journey-stopped';
    const cause: unknown = cancelled.aborted ? cancelled.reason : error;
    if (cancelled.aborted && !(cause instanceof CrashtestError && cause.code !== 'cancelled')) {
      return { type, status: 'cancelled', code: 'cancelled', message: 'The run was cancelled.' };
    }
    if (expired.aborted)
      return { type, status: 'timed_out', code: 'timed-out', message: `The run took more than ${limitMs / 1000} s.` };
    if (cause instanceof CrashtestError)
      return { type, status: 'error', code: cause.code, message: secrets.mask(cause.message) };
    return { type, status: 'error', code: 'run-failed', message: secrets.mask(messageOf(cause)).split('\n')[0] ?? '' };
  };

  const finish = async (): Promise<RunResult> => {
    try {
      await browse();
      if (model)
        for (const event of await untilAborted(evaluate(model, plan, events, store.blob, signal), signal))
          log.append(event);
      const { status } = judge(plan, events, store.blob).evaluation;
      writer.close('finished', status, [{ type: 'judged', status }]);
    } catch (error) {
      const event = stopped(error);
      writer.close(event.status === 'cancelled' ? 'cancelled' : 'finished', event.status, [event]);
    }
    return readRun(store, writer.id);
  };
  return { id: writer.id, finished: finish().finally(stopWatching) };
}

/** A page that hangs, or a model that ignores the signal, can't hold the run open. */
function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}
