import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { packageRoot } from '../../src/system/paths.ts';
import { parseBundle } from '../../src/verify/verify.ts';

export const REPLAY = join(packageRoot(), 'samples/replay.json');
export const replay = () => parseBundle(readFileSync(REPLAY));

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
const [WIDE, NARROW] = [
  { width: 1280, height: 720 },
  { width: 390, height: 720 },
];

/** The built command's server. */
export async function serve(user, port = '0', ...flags) {
  const { child, ended } = user.start('arcade', '--no-open', '--json', '--port', port, ...flags);
  const url = new URL(JSON.parse(String((await once(child.stdout, 'data'))[0])).url);
  const stop = () => {
    child.kill('SIGINT');
    return ended;
  };
  return { url: url.href, origin: url.origin, port: url.port, stop };
}

/** A tab with no cookies. `errors` collects what its console shows. */
export async function openTab(browser, options = {}) {
  const page = await browser.newPage({ viewport: WIDE, ...options });
  onTestFinished(() => page.close());
  page.setDefaultTimeout(60_000);
  const errors = [];
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  page.on('pageerror', (error) => errors.push(error.message));
  const control = (name) => page.getByRole('button', { name }).or(page.getByRole('link', { name })).first();
  const see = (text) => page.getByText(text).first().waitFor();
  let last = { x: 0, y: 0 };
  return {
    page,
    errors,
    control,
    see,
    /** A press of its own. One that soon follows another on the same spot would be dropped as a double click. */
    async press(name) {
      await control(name).hover();
      const { x, y, width, height } = (await control(name).boundingBox()) ?? {};
      const spot = { x: x + width / 2, y: y + height / 2 };
      if (Math.hypot(spot.x - last.x, spot.y - last.y) < 10) await page.waitForTimeout(500);
      last = spot;
      await control(name).click();
    },
    /** Reaches a control with Tab alone, and presses Enter. */
    async key(name) {
      const target = await control(name).elementHandle();
      await target.waitForElementState('enabled');
      for (let tabs = 0; !(await target.evaluate((element) => element.matches(':focus-visible'))); tabs++) {
        expect(tabs, `${name} can't be reached`).toBeLessThan(100);
        await page.keyboard.press('Tab');
      }
      await page.keyboard.press('Enter');
    },
    /** Waits for `text`, and holds the screen to the quality bar. */
    async inspect(text) {
      await see(text);
      if (!(await page.evaluate(() => 'axe' in globalThis))) await page.evaluate(AXE);
      const { violations } = await page.evaluate(() => globalThis.axe.run({ resultTypes: ['violations'] }));
      const serious = violations.filter(({ impact }) => ['serious', 'critical'].includes(impact));
      expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
      await page.setViewportSize(NARROW);
      expect(await page.evaluate(layoutFaults), String(text)).toEqual({ small: [], wide: [] });
      await page.setViewportSize(WIDE);
    },
  };
}

/** Runs in the page. */
function layoutFaults() {
  const hasText = ({ childNodes }) => [...childNodes].some((node) => node instanceof Text && node.data.trim());
  const named = (elements) => elements.map(({ outerHTML }) => outerHTML.slice(0, 100));
  const texts = [...document.querySelectorAll('#root *')].filter(hasText);
  return {
    small: named(texts.filter((element) => Number.parseFloat(getComputedStyle(element).fontSize) < 14)),
    wide: named([...document.querySelectorAll('html, .scroll')].filter((each) => each.scrollWidth > each.clientWidth)),
  };
}
