const { expect } = require('@playwright/test');
const { find, listVisibleFrames, see, tidy } = require('./find.cjs');

/**
 * The page's visible text.
 * @param {import('@playwright/test').Page} page
 * @returns {Promise<string>}
 */
async function textOf(page) {
  const readings = await Promise.all((await listVisibleFrames(page)).map((frame) => frame.evaluate(see, [])));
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
 * @returns {Promise<number>}
 */
function count(page, { role, name, within, nth, text, value, ...states }) {
  return settled(async () => {
    const rows = within && (await find(page, within));
    if (rows?.length === 0) return Number.NaN;
    if (!role) {
      const texts = rows ? rows.map((row) => row.text) : [await textOf(page)];
      return texts.flatMap((each) => each.match(new RegExp(text, 'gi')) ?? []).length;
    }
    const found = await find(page, { role, name, within });
    return (nth ? found.slice(nth - 1, nth) : found).filter(
      (each) =>
        (!text || text.test(each.text)) &&
        (value === undefined || (each.value ?? '') === tidy(value)) &&
        Object.entries(states).every(([state, wanted]) => each[state] === wanted),
    ).length;
  });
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

module.exports = { count, isBlank, target };
