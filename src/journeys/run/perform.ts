import { setTimeout as sleep } from 'node:timers/promises';
import type { Locator, Page } from 'playwright-core';
import { CrashtestError, messageOf } from '../../system/errors.ts';
import { DRAG_STEPS, SCROLL_MS } from '../limits.ts';
import { describeAction, isTargeted } from '../plan/describe.ts';
import { checkKey, explainBan, toAddress } from '../plan/policy.ts';
import type { Action, Target } from '../plan/schema.ts';
import { type Control, readControl } from './in-page.ts';
import type { PaymentGuard } from './payment-guard.ts';
import type { Secrets } from './secrets.ts';
import { findTargets } from './sight.ts';

export const NAVIGATION_MS = 30_000;
const LOADING = { timeout: NAVIGATION_MS, waitUntil: 'domcontentloaded' } as const;
/** Once an element is there, a busy machine may still need this long to act on it. */
const LEAST_ACTING_MS = 3000;

export interface PageContext {
  page: Page;
  secrets: Secrets;
  payments: PaymentGuard;
  /** The plan's URL, and this run's. */
  planned: string;
  start: string;
  waitMs: number;
}

export function breachError(what: string, why: string): CrashtestError {
  return new CrashtestError('policy-breach', `${what} was refused: ${why}.`, {
    next: 'Change the plan so that it stops short of that.',
  });
}

/** Exactly this, and visible. Nothing similar is ever taken in its place. */
async function locate({ page, secrets, waitMs }: PageContext, target: Target): Promise<Locator> {
  const { nth } = target;
  for (const deadline = Date.now() + waitMs; ; await sleep(50)) {
    // A navigation can end a search halfway.
    const found = await findTargets(page, secrets, target).catch(() => []);
    if (nth === undefined && found.length > 1)
      throw new Error(`${found.length} elements match, and no \`nth\` says which`);
    const one = found[(nth ?? 1) - 1];
    if (one) return one.locator;
    if (Date.now() > deadline || page.isClosed()) throw new Error('The page has no such element');
  }
}

/** Does one action, and gives it as a replay should do it. A breach is a `CrashtestError`; other errors may pass. */
export async function perform(context: PageContext, action: Action): Promise<Action> {
  const { page, secrets, payments, planned, start } = context;
  const why = explainBan(action, planned, start);
  if (why) throw breachError(describeAction(action), why);
  const control = (where: 'focus' | { x: number; y: number }): Promise<Control> =>
    page.locator(':root').evaluate(readControl, where);
  const value = 'value' in action ? secrets.reveal(action.value) : '';
  const guard = (target?: Control): Promise<void> => payments.before(action, value, target);

  if (isTargeted(action)) {
    const element = await locate(context, action);
    const options = { timeout: Math.max(context.waitMs, LEAST_ACTING_MS) };
    await guard(await element.evaluate(readControl, 'self' as const, options));
    if (action.do === 'fill') await element.fill(value, options);
    else if (action.do === 'select') await element.selectOption(value, options);
    else {
      await element[action.do](options).catch((error: unknown) => {
        // Only the next page is slow. Another try could send a form twice.
        if (!messageOf(error).includes('click action done')) throw error;
      });
    }
  } else if (action.do === 'press' || action.do === 'type') {
    const key = action.do === 'press' ? (checkKey(action.key) ?? '') : undefined;
    await guard(await control('focus'));
    await (key === undefined ? page.keyboard.type(value) : page.keyboard.press(key));
  } else if (action.do === 'goto') {
    await guard();
    // With no response, only the fragment changed, and the old document is still there.
    if (!(await page.goto(toAddress(action.url, planned, start) ?? start, LOADING))) await page.reload(LOADING);
    // With no host, so that a replay can run elsewhere.
    return {
      ...action,
      url: toAddress(action.url, planned, start)?.slice(new URL(start).origin.length) ?? action.url,
    };
  } else if (action.do === 'reload') {
    await guard();
    await page.reload(LOADING);
  } else if (action.do === 'wait') await sleep(1000);
  else if (action.do === 'drag') {
    // The last word is the start's, which is what is pressed.
    for (const point of action.path.toReversed()) await guard(await control(point));
    for (const [index, { x, y }] of action.path.entries()) {
      // Pages take a drag for one only after several moves.
      await page.mouse.move(x, y, { steps: index === 0 ? 1 : DRAG_STEPS });
      if (index === 0) await page.mouse.down();
    }
    await page.mouse.up();
  } else if (action.do === 'move' || action.do === 'scroll') {
    await guard();
    await page.mouse.move(action.x, action.y);
    if (action.do === 'scroll') {
      await page.mouse.wheel(action.right, action.down);
      // The wheel returns before the page has moved.
      await sleep(SCROLL_MS);
    }
  } else {
    const { x, y } = action;
    let target = await control({ x, y });
    const moved = (): boolean => action.on !== undefined && secrets.mask(target.label) !== action.on;
    for (const deadline = Date.now() + context.waitMs; moved() && Date.now() < deadline; await sleep(50))
      target = await control({ x, y });
    if (moved()) throw new Error(`What is there now is ${JSON.stringify(target.label)}`);
    await guard(target);
    await page.mouse.click(x, y, { clickCount: action.do === 'click-at' ? 1 : 2 });
    return { ...action, on: secrets.mask(target.label).slice(0, 1000) };
  }
  return action;
}
