import { setTimeout as sleep } from 'node:timers/promises';
import type { Dialog, Request } from 'playwright-core';
import type { Redactor } from '../../evidence/redactor.ts';
import { CrashtestError, messageOf } from '../../system/errors.ts';
import type { GuardedBrowser } from '../browser/browser.ts';
import { LIMITS } from '../limits.ts';
import { describeAction } from '../plan/describe.ts';
import type { Action, Expectation } from '../plan/schema.ts';
import type { ActionRecord, PageState, RunEvent } from '../record.ts';
import { readPage, takeScreenshot } from './capture.ts';
import { type Consent, UNMARKED } from './payment-guard.ts';
import { NAVIGATION_MS, type PageContext, perform } from './perform.ts';

/** A request that is still open after this long is taken for a long poll. */
const FETCH_MS = 2000;

const GATEWAY_ERRORS = [502, 503, 504];

const unreachableError = (url: string, why: string): CrashtestError =>
  new CrashtestError(
    'unreachable',
    `Could not open ${url}: ${why.includes('ERR_CERT_') ? `Chromium does not trust its certificate (${why})` : why}.`,
    {
      next: why.includes('ERR_CERT_')
        ? 'docs/journeys.md says how to add a certificate authority.'
        : 'Check that the site is up.',
    },
  );

export interface Log {
  redactor: Redactor;
  put(content: Buffer | string): string;
  append(event: RunEvent): void;
}

export interface Seen {
  id: string;
  page: PageState;
  png: Buffer;
}

type Entry = Pick<ActionRecord, 'stepId' | 'actionType' | 'description' | 'by' | 'action' | 'error'>;

/** The only way to the page. Whatever is done or seen is counted and recorded. */
export class Session {
  /** The newest evidence. `open` sets it. */
  last!: Seen;
  /** What each reading of the page must be able to answer. */
  expectations: readonly Expectation[] = [];
  private count = 0;
  /** Whether this document has had its time to load. */
  private waited = false;
  private readonly dialogs: string[] = [];
  private ended: CrashtestError | undefined;
  private readonly loading = new Set<Request>();
  private readonly browser: GuardedBrowser;
  private readonly context: PageContext;
  private readonly log: Log;
  private readonly signal: AbortSignal;

  constructor(browser: GuardedBrowser, context: PageContext, log: Log, signal: AbortSignal) {
    [this.browser, this.context, this.log, this.signal] = [browser, context, log, signal];
    const done = (request: Request): boolean => this.loading.delete(request);
    browser.page.on('requestfinished', done).on('requestfailed', done);
    browser.page.on('request', (request) => {
      if (['document', 'fetch', 'xhr'].includes(request.resourceType())) this.loading.add(request);
      if (this.isPage(request)) this.waited = false;
    });
    browser.page.on('dialog', (dialog) => this.answer(dialog));
    browser.page.on('response', (response) => {
      // The proxy's own statuses. Judging its error page would blame the app for an outage.
      if (!this.isPage(response.request()) || response.status() < 590) return;
      this.ended ??= unreachableError(response.url().replace(/[?#].*/, ''), 'its server does not answer');
    });
    browser.page.on('requestfailed', (request) => {
      const why = request.failure()?.errorText ?? '';
      if (this.isPage(request) && why !== 'net::ERR_ABORTED')
        this.ended ??= unreachableError(request.url().replace(/[?#].*/, ''), why);
    });
  }

  async open(): Promise<void> {
    const { page, start, payments } = this.context;
    await payments.install(start);
    const response = await page
      .goto(start, { timeout: NAVIGATION_MS, waitUntil: 'domcontentloaded' })
      .catch((error: unknown) => {
        this.guard();
        throw unreachableError(start, this.describeError(error));
      });
    this.guard();
    if (GATEWAY_ERRORS.includes(response?.status() ?? 0))
      throw unreachableError(start, `it answers with status ${response?.status()}`);
    await this.settle();
    await this.record(
      { stepId: null, actionType: 'open', description: `Open ${this.context.secrets.mask(start)}`, by: 'code' },
      await this.read(),
    );
  }

  /** One attempt. Gives why it failed. */
  async act(stepId: string, action: Action, by: Entry['by'], consent: Consent): Promise<string | undefined> {
    this.checkActionLimit();
    const { payments } = this.context;
    payments.consent = consent;
    let [done, failure]: [Action, unknown] = [action, undefined];
    await perform(this.context, action).then(
      (result) => (done = result),
      (error: unknown) => (failure = error),
    );
    this.signal.throwIfAborted();
    await this.settle();
    failure = payments.refusal ?? failure;
    const error = failure === undefined ? undefined : this.describeError(failure);
    const entry = { stepId, actionType: action.do, description: describeAction(done), by, error };
    // What was refused may be a card's number.
    const refused = failure instanceof CrashtestError;
    // The action that led to a breach is evidence too, if there is still a page to show.
    await this.read()
      .then((page) => this.record(refused ? entry : { ...entry, action: done }, page))
      .finally(() => this.guard());
    if (refused && !this.unmarkedPayment) throw failure;
    return error;
  }

  /** Records the page once it is `ready`, or once the wait is over. */
  async observe(stepId: string, ready: (page: PageState) => boolean = () => true): Promise<void> {
    this.checkActionLimit();
    let page = await this.read();
    for (
      const deadline = Date.now() + this.context.waitMs;
      !ready(page) && Date.now() < deadline;
      page = await this.read()
    ) {
      await sleep(100);
      this.guard();
    }
    await this.record({ stepId, actionType: 'observe', description: 'Look at the page', by: 'code' }, page);
    this.guard();
  }

  /** The page as it is now. A navigation can end a reading halfway. */
  async read(): Promise<PageState> {
    const { page, secrets } = this.context;
    return this.log.redactor.value(await this.retry(() => readPage(page, secrets, this.expectations)));
  }

  /** Throws once the run must end. */
  guard(): void {
    this.signal.throwIfAborted();
    const left = this.browser.breach();
    if (left)
      throw new CrashtestError('policy-breach', left, {
        next: 'Change the plan so that it stays on the page and host.',
      });
    if (this.ended) throw this.ended;
    const { refusal } = this.context.payments;
    if (refusal && !this.unmarkedPayment) throw refusal;
  }

  /** Why the step is blocked, once a written action has turned out to pay. */
  get unmarkedPayment(): string | undefined {
    const { refusal } = this.context.payments;
    return refusal?.code === UNMARKED ? refusal.message : undefined;
  }

  private isPage(request: Request): boolean {
    return request.isNavigationRequest() && request.frame() === this.context.page.mainFrame();
  }

  /** Saying no to "Are you sure?" would undo the approved action, and fail a sound app. */
  private answer(dialog: Dialog): void {
    const message = JSON.stringify(this.context.secrets.mask(dialog.message()).slice(0, 200));
    const spends = dialog.type() === 'confirm' && this.context.payments.refusesDialog(dialog.message());
    const accepts = !spends && dialog.type() !== 'prompt';
    if (this.dialogs.length < 3) this.dialogs.push(`, and ${accepts ? 'accept' : 'dismiss'} the dialog ${message}`);
    (accepts ? dialog.accept() : dialog.dismiss()).catch(() => {});
  }

  private checkActionLimit(): void {
    this.guard();
    this.loading.clear();
    if (this.count < LIMITS.actions) return;
    throw new CrashtestError('action-limit', `The run used all of its ${LIMITS.actions} actions.`, {
      next: 'Split the journey into shorter ones.',
    });
  }

  private async retry<T>(look: () => Promise<T>): Promise<T> {
    for (let tries = 1; ; tries++) {
      try {
        return await look();
      } catch (error) {
        this.guard();
        if (tries === 3) throw error;
        await this.settle();
      }
    }
  }

  /** Waits for what the last action set off. */
  private async settle(): Promise<void> {
    const began = Date.now();
    const busy = (request: Request): boolean => Date.now() - began < (this.isPage(request) ? NAVIGATION_MS : FETCH_MS);
    do await sleep(10, undefined, { signal: this.signal });
    while ([...this.loading].some(busy));
    // One image that never arrives must not slow every action.
    if (this.waited) return;
    this.waited = true;
    await this.context.page.waitForLoadState('load', { timeout: this.context.waitMs }).catch(() => {});
  }

  private async record(entry: Entry, page: PageState): Promise<void> {
    const png = await this.retry(() => takeScreenshot(this.context.page, this.context.secrets));
    this.signal.throwIfAborted();
    const sequence = ++this.count;
    this.last = { id: `a${sequence}`, page, png };
    this.log.append({
      type: 'acted',
      id: this.last.id,
      sequence,
      ...entry,
      description: entry.description + this.dialogs.splice(0).join(''),
      observation: { url: page.url, text: page.text.slice(0, LIMITS.observedChars).replace(/\p{Cs}$/u, '') },
      page: this.log.put(JSON.stringify(page)),
      screenshot: this.log.put(png),
    });
  }

  /** Playwright's call log, which follows the first line, can quote what was typed. */
  private describeError(error: unknown): string {
    const message = this.context.secrets.mask(messageOf(error));
    const state =
      /element is not (enabled|visible|editable|stable)|intercepts pointer events|did not find some options/.exec(
        message,
      )?.[0];
    const first = (message.split('\n')[0] ?? '').replace(/^\w+\.\w+: (Error: )?/, '').replace(/\.$/, '');
    return state ? `${first} (${state})` : first;
  }
}
