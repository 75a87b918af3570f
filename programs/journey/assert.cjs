const { expect } = require('@playwright/test');
const { find, listVisibleFrames, see, tidy } = require('./find.cjs');

/**
 * The page's visible text.
 * @param {import('@playwright/test').Page} page
 * @param {boolean} [fadedIn]
 * @returns {Promise<string>}
 */
async function textOf(page, fadedIn) {
  const frames = await listVisibleFrames(page, fadedIn);
  const readings = await Promise.all(frames.map((frame) => frame.locator(':root').evaluateAll(see, fadedIn)));
  return tidy(readings.map(({ text }) => text).join('\n'));
}

/**
 * @param {import('@playwright/test').Page} page
 * @returns {Promise<boolean>}
 */
async function isBlank(page) {
  // A name is in quotes.
  return !(await textOf(page)) && !(await page.locator(':root').ariaSnapshot()).includes('"');
}

/**
 * A navigation can end a reading halfway.
 * @template T
 * @param {() => Promise<T>} read
 * @returns {Promise<T>}
 */
function settled(read) {
  return read().catch(read).catch(read);
}

/**
 * How many visible elements match, or with no role, how often the text shows. NaN if nothing matches `within`.
 * @param {import('@playwright/test').Page} page
 * @param {Query & { nth?: number, value?: string, checked?: boolean, disabled?: boolean }} expectation
 * @param {boolean} [fadedIn]
 * @returns {Promise<number>}
 */
function count(page, { role, name, within, nth, text, value, ...states }, fadedIn) {
  return settled(async () => {
    const rows = within && (await find(page, within, fadedIn));
    if (rows?.length === 0) return Number.NaN;
    if (!role) {
      const texts = rows ? rows.map((row) => row.text) : [await textOf(page, fadedIn)];
      return texts.flatMap((each) => each.match(new RegExp(text, 'gi')) ?? []).length;
    }
    const found = await find(page, { role, name, within }, fadedIn);
    return (nth ? found.slice(nth - 1, nth) : found).filter(
      (each) =>
        (!text || text.test(each.text)) &&
        (value === undefined || (each.value ?? '') === tidy(value)) &&
        Object.entries(states).every(([state, wanted]) => each[state] === wanted),
    ).length;
  });
}

/**
 * The count, unless more may fade in on a scroll.
 * @param {import('@playwright/test').Page} page
 * @param {Parameters<typeof count>[1]} expectation
 * @returns {Promise<number | string>}
 */
async function countAll(page, expectation) {
  const now = await count(page, expectation);
  return Object.is(now, await count(page, expectation, true)) ? now : 'unknown: scroll to what may fade in';
}

/**
 * Waits for the one visible element that matches.
 * @param {import('@playwright/test').Page} page
 * @param {Query & { nth?: number }} query
 * @returns {Promise<import('@playwright/test').Locator>}
 */
async function target(page, { nth, ...query }) {
  let found = [];
  const look = async () => {
    found = await settled(() => find(page, query));
    return found.length;
  };
  await expect.poll(look, 'The target is visible').toBeGreaterThanOrEqual(nth ?? 1);
  if (!nth) expect(found.length, 'Only one element matches').toBe(1);
  return found[(nth ?? 1) - 1].locator;
}

module.exports = { count, countAll, isBlank, target };
