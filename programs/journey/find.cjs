const { see } = require('./see.cjs');

/** @param {string} text @returns {string} */
function tidy(text) {
  return text
    .replace(/[\u200b\u00ad]/g, '')
    .replace(/\s+/g, ' ')
    .trim()
    .normalize();
}

/**
 * A frame that is lazy or still waits for its server has no document to ask, and a refused one has Chromium's.
 * @param {import('@playwright/test').Page} page
 */
function listLoadedFrames(page) {
  return page.frames().filter((frame) => frame === page.mainFrame() || !/^(chrome-error:|$)/.test(frame.url()));
}

/**
 * The main frame first.
 * @param {import('@playwright/test').Page} page
 * @param {boolean} [fadedIn] As for `see`.
 */
async function listVisibleFrames(page, fadedIn) {
  const isShown = async (frame) => {
    if (frame === page.mainFrame()) return true;
    const element = await frame.frameElement();
    const { parts } = await element.evaluate(see, fadedIn).finally(() => element.dispose());
    return parts[0].visible && isShown(frame.parentFrame());
  };
  const frames = listLoadedFrames(page);
  const shown = await Promise.all(frames.map((frame) => isShown(frame).catch(() => false)));
  return frames.filter((_, index) => shown[index]);
}

/**
 * @typedef {{ role?: string, name?: string | RegExp, text?: RegExp, within?: Query }} Query
 * @param {import('@playwright/test').Frame} frame
 * @param {Query} query
 * @param {boolean} [fadedIn]
 */
async function findInFrame(frame, { role, name, text, within }, fadedIn) {
  const all = role ? frame.getByRole(role, { name, exact: true }) : frame.locator('*');
  const holds = (outer, inner) => outer.first < inner.first && inner.first <= outer.last;
  for (let tries = 1; ; tries++) {
    const [reading, rows] = await Promise.all([
      all.evaluateAll(see, fadedIn),
      within && findInFrame(frame, within, fadedIn),
    ]);
    // Places in two readings can be compared only if the page kept its elements between them.
    if (rows?.some(({ total }) => total !== reading.total) && tries < 10) continue;
    const found = reading.parts.flatMap((part, index) => {
      if (!part.visible || (rows && !rows.some((row) => holds(row, part) || (!role && row.first === part.first))))
        return [];
      const shown = tidy(part.label ?? reading.text.slice(part.start, part.end));
      if (text && !text.test(shown)) return [];
      // If the page has moved on, another element has this index.
      const locator = role ? all.nth(index) : all.nth(index).filter({ hasText: part.source });
      const isField = /^(textbox|searchbox|spinbutton|slider|combobox|listbox|progressbar)$/.test(role);
      const value = isField ? tidy(part.value ?? shown) : undefined;
      return [{ ...part, text: shown, value, locator, total: reading.total }];
    });
    // Whatever is around an element holds its text too.
    return text ? found.filter((outer) => !found.some((inner) => holds(outer, inner))) : found;
  }
}

/**
 * The visible elements that match, frame by frame.
 * @param {import('@playwright/test').Page} page
 * @param {Query} query
 * @param {boolean} [fadedIn]
 */
async function find(page, query, fadedIn) {
  const frames = await listVisibleFrames(page, fadedIn);
  return (await Promise.all(frames.map((frame) => findInFrame(frame, query, fadedIn)))).flat();
}

module.exports = { find, listLoadedFrames, listVisibleFrames, see, tidy };
