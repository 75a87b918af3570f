import type { Records } from '../evidence/record.ts';
import { dropOrigin, textPattern, urlPattern, wholeTextPattern } from './judge/expect.ts';
import { expectsOnlyAbsences } from './judge/step.ts';
import { DRAG_STEPS, LIMITS, SCROLL_MS } from './limits.ts';
import { describeExpectation, isTargeted } from './plan/describe.ts';
import { checkKey, toAddress } from './plan/policy.ts';
import { notRecorded, readRecordedPlan } from './plan/recorded.ts';
import { type Action, type Expectation, type Plan, planSchema, SECRET, type Step, type Target } from './plan/schema.ts';
import { joinPrograms } from './program.ts';
import { SHOP_URL } from './shop/modes.ts';

/** Whatever a plan holds goes through this, so that it can never be code. */
const q = (text: string): string => JSON.stringify(text);

const PARSED = '{ waitUntil: "domcontentloaded" }';

function quoteWithSecrets(text: string): string {
  const parts = text.split(SECRET).map((part, index) => (index % 2 ? `secret(${q(part)})` : part && q(part)));
  return parts.filter(Boolean).join(' + ') || '""';
}

function writePattern(pattern: RegExp): string {
  if (!pattern.source.match(SECRET)) return String(pattern);
  const parts = pattern.source.split(SECRET).map((part, at) => (at % 2 ? `literally(secret(${q(part)}))` : q(part)));
  return `new RegExp(${parts.join(' + ')}, "i")`;
}

/** The argument of `target` and `count`, in `programs/journey/assert.cjs`. */
function writeQuery(
  query: Target & Pick<Expectation, 'value' | 'checked' | 'disabled'>,
  pattern = textPattern,
): string {
  const { role, name, text, within, nth, value, checked, disabled } = query;
  const fields = {
    role: role && q(role),
    name: name === undefined ? name : quoteWithSecrets(name),
    text: text && writePattern(pattern(text)),
    within: within && writeQuery(within),
    nth,
    value: value === undefined ? value : quoteWithSecrets(value),
    checked,
    disabled,
  };
  const given = Object.entries(fields).filter(([, source]) => source !== undefined);
  return `{ ${given.map(([key, source]) => `${key}: ${source}`).join(', ')} }`;
}

function writeAddress(url: string, plan: Plan): string {
  const path = dropOrigin(toAddress(url, plan.url, plan.url) ?? '/');
  // The Arcade serves the demo shop in a folder.
  return plan.url === SHOP_URL ? `new URL(${q(`.${path}`)}, start).href` : `new URL(start).origin + ${q(path)}`;
}

function writeAction(action: Action, plan: Plan): string[] {
  if (isTargeted(action)) {
    const { role, name, text, within, nth } = action;
    const query = writeQuery({ role, name, text, within, nth }, role ? textPattern : wholeTextPattern);
    const call = `${action.do === 'select' ? 'selectOption' : action.do}(${'value' in action ? quoteWithSecrets(action.value) : ''})`;
    return [`await (await target(page, ${query})).${call};`];
  }
  const move = ({ x, y }: { x: number; y: number }, options = ''): string =>
    `await page.mouse.move(${Number(x)}, ${Number(y)}${options});`;
  switch (action.do) {
    case 'press':
      return [`await page.keyboard.press(${q(checkKey(action.key) ?? '')});`];
    case 'type':
      return [`await page.keyboard.type(${quoteWithSecrets(action.value)});`];
    case 'goto':
      // With no response, only the fragment changed.
      return [`if (!(await page.goto(${writeAddress(action.url, plan)}, ${PARSED}))) await page.reload(${PARSED});`];
    case 'reload':
      return [`await page.reload(${PARSED});`];
    case 'wait':
      return ['await page.waitForTimeout(1000);'];
    case 'move':
      return [move(action)];
    case 'scroll':
      return [
        move(action),
        `await page.mouse.wheel(${action.right}, ${action.down});`,
        `await page.waitForTimeout(${SCROLL_MS});`,
      ];
    case 'drag':
      return [
        ...action.path
          .map((point, index) => move(point, index ? `, { steps: ${DRAG_STEPS} }` : ''))
          .toSpliced(1, 0, 'await page.mouse.down();'),
        'await page.mouse.up();',
      ];
    default:
      return [
        `await page.mouse.${action.do === 'click-at' ? 'click' : 'dblclick'}(${action.x}, ${action.y});`,
        'await page.waitForLoadState("domcontentloaded");',
      ];
  }
}

/** Undefined stands for at least one. */
const countWanted = ({ absent, count }: Expectation): number | undefined => (absent ? 0 : count);

const writeCount = (expectation: Expectation): string =>
  `${countWanted(expectation) === undefined ? 'count' : 'countAll'}(page, ${writeQuery(expectation)})`;

/** An expression for whether it holds now. */
function writeCondition(expectation: Expectation): string {
  const { url, absent } = expectation;
  if (url !== undefined) return `${absent ? '!' : ''}${urlPattern(url)}.test(page.url())`;
  const wanted = countWanted(expectation);
  return `(await ${writeCount(expectation)}) ${wanted === undefined ? '> 0' : `=== ${wanted}`}`;
}

function writeAssertion(expectation: Expectation): string {
  const { url, absent } = expectation;
  if (url !== undefined) return `await expect(page)${absent ? '.not' : ''}.toHaveURL(${urlPattern(url)});`;
  const wanted = countWanted(expectation);
  const matcher = wanted === undefined ? 'toBeGreaterThan(0)' : `toBe(${wanted})`;
  return `await expect.poll(() => ${writeCount(expectation)}, ${q(describeExpectation(expectation))}).${matcher};`;
}

const writeAnyOf = (expectations: readonly Expectation[]): string => expectations.map(writeCondition).join(' || ');

const waitMs = ({ waitSeconds = LIMITS.waitSeconds }: Plan): number => Math.ceil(waitSeconds * 1000);

function writeStep(step: Step, plan: Plan): string[] {
  const { actions = [], expect = [], blockedWhen = [], stopWhen = [] } = step;
  const acting = actions.flatMap((action) => {
    const lines = [
      ...(plan.stopWhen?.length
        ? [`if (${writeAnyOf(plan.stopWhen)}) throw new Error("The plan's stop rule allows no further action.");`]
        : []),
      ...writeAction(action, plan),
    ];
    return stopWhen.length > 0 ? ['if (!(await stopped())) {', ...lines.map((line) => `  ${line}`), '}'] : lines;
  });
  const unchecked = `Code can't check the step "${step.id}": ${step.expectedVisibleResult ?? step.instruction}`;
  return [
    `await test.step(${q(step.instruction)}, async () => {`,
    ...[
      ...(stopWhen.length > 0 ? [`const stopped = async () => ${writeAnyOf(stopWhen)};`] : []),
      ...acting,
      ...(expectsOnlyAbsences(step) ? [`await page.waitForTimeout(${waitMs(plan)});`] : []),
      ...(blockedWhen.length > 0
        ? [`if (${writeAnyOf(blockedWhen)}) throw new Error("Blocked: a prerequisite is unavailable.");`]
        : []),
      ...expect.map(writeAssertion),
      ...(expectsOnlyAbsences(step) ? ['expect(await isBlank(page), "A blank page proves nothing").toBe(false);'] : []),
      // A test that passed here would claim what nothing checked.
      ...(step.checkpoint && expect.length === 0
        ? [`expect.soft(false, ${q(`${unchecked} Replace this line with an assertion.`)}).toBe(true);`]
        : []),
    ].map((line) => `  ${line}`),
    '});',
  ];
}

const HELPERS = {
  'secret(': `const secret = (name) => {
  if (!process.env[name]) throw new Error("Set the environment variable " + name + ".");
  return process.env[name];
};`,
  'literally(': String.raw`const literally = (text) => tidy(text).replace(/[!-/:-@[-^{-~]/g, "\\$&");`,
};

/** The source of a test for `@playwright/test`, which needs neither Crashtest nor a model. */
export function writePlaywrightTest(records: Records, planOrRunId: string): string {
  const recorded = readRecordedPlan(records, planOrRunId);
  // An imported plan was never checked here, and its numbers are about to become source.
  const plan = planSchema.parse(recorded.plan);
  const lacking = plan.steps.find(({ actions }) => !actions);
  if (lacking) throw notRecorded(recorded, lacking.id);
  const body = [
    'page.on("dialog", (dialog) => (dialog.type() === "prompt" ? dialog.dismiss() : dialog.accept()));',
    `await page.goto(start, ${PARSED});`,
    ...plan.steps.flatMap((step) => writeStep(step, plan)),
  ].join('\n  ');
  return `${[
    `// From the Crashtest plan ${recorded.source.planHash}.\nimport { expect as base, test } from "@playwright/test";`,
    `const expect = base.configure({ timeout: ${Math.max(waitMs(plan), 5000)} });`,
    `const start = process.env.JOURNEY_URL || ${q(plan.url)};`,
    ...Object.entries(HELPERS).flatMap(([call, source]) => (body.includes(call) ? source : [])),
    'test.use({ viewport: { width: 1440, height: 900 } });\nif (process.env.JOURNEY_LOGIN) test.use({ storageState: process.env.JOURNEY_LOGIN });',
    `test(${q(plan.objective)}, async ({ page }) => {\n  ${body}\n});`,
    '// What follows is how Crashtest decides what is visible.',
    joinPrograms('assert', 'find', 'see'),
  ].join('\n\n')}\n`;
}
