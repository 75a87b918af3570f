import type { CDPSession, Frame, Locator, Page } from 'playwright-core';
import { squeezed } from '../judge/expect.ts';
import type { PageElement, PageState } from '../record.ts';
import { type Node, readText } from './in-page.ts';
import type { Secrets } from './secrets.ts';

const MAX_CHARS = 200_000;
const MAX_ELEMENTS = 5000;
const TIMEOUT_MS = 15_000;
const FIELDS = ['textbox', 'searchbox', 'spinbutton', 'slider', 'combobox'];

interface AriaNode {
  role: string;
  name?: string;
  text?: string;
  children?: (AriaNode | string)[];
  checked?: boolean | 'mixed';
  disabled?: boolean;
  selected?: boolean;
}

/** A frame that is lazy or still waits for its server has no document to ask, and a refused one has Chromium's. */
const loadedFrames = (page: Page): Frame[] =>
  page.frames().filter((frame) => frame === page.mainFrame() || !/^(chrome-error:|$)/.test(frame.url()));

/** The main frame first. */
export async function visibleFrames(page: Page): Promise<Frame[]> {
  const shown = (frame: Frame): Promise<boolean> | true =>
    frame === page.mainFrame() ||
    frame
      .frameElement()
      .then((element) => element.isVisible())
      .catch(() => false);
  const frames = loadedFrames(page);
  const visible = await Promise.all(frames.map(shown));
  return frames.filter((_, index) => visible[index]);
}

/** Adds a node and its descendants to `elements`, and gives their text. */
function flatten(node: AriaNode | string, elements: PageElement[], passwords: readonly string[]): string {
  if (typeof node === 'string') return node;
  const { role, name = '', text = '', children = [] } = node;
  if (role === 'text') return text;
  const element: PageElement = { role, name, text: '' };
  elements.push(element);
  const inner = children.map((child) => flatten(child, elements, passwords)).join(' ');
  if (node.checked === true) element.checked = true;
  if (node.disabled) element.disabled = true;
  if (!FIELDS.includes(role)) {
    element.text = text || inner || name;
    return element.text;
  }
  const chosen = children.find((child): child is AriaNode => typeof child === 'object' && child.selected === true);
  element.value = passwords.includes(text) ? '[password]' : (chosen?.name ?? text);
  return '';
}

/** What code judges by, with no secret in it. */
export async function readPage(page: Page, secrets: Secrets): Promise<PageState> {
  const url = page.url();
  const frames = await visibleFrames(page);
  const [texts, trees] = await Promise.all([
    Promise.all(frames.map((frame) => frame.evaluate(readText))),
    Promise.all(frames.map((frame) => frame.locator(':root').ariaSnapshotJSON({ timeout: TIMEOUT_MS }))),
  ]);
  const text = texts.map((each) => each.text).join('\n');
  const passwords = texts.flatMap((each) => each.passwords);
  if (page.url() !== url) throw new Error('The page kept changing');
  const elements: PageElement[] = [];
  const hidden = passwords.map(squeezed);
  for (const node of trees.flat() as AriaNode[]) flatten(node, elements, hidden);
  // Masking comes before cutting, which could leave half a secret.
  const clean = (raw: string): string =>
    secrets
      .mask(squeezed(raw))
      .slice(0, MAX_CHARS)
      .replace(/\p{Cs}/gu, '\ufffd');
  // A name can be made of a field's value.
  const safe = (raw: string): string =>
    clean(hidden.reduce((result, each) => (each.length > 7 ? result.replaceAll(each, '[password]') : result), raw));
  return {
    url: secrets.mask(url),
    text: clean(text),
    elements: elements.slice(0, MAX_ELEMENTS).map((each) => ({
      ...each,
      name: safe(each.name),
      text: clean(each.text),
      ...(each.value !== undefined && { value: clean(each.value) }),
    })),
    cut: text.length > MAX_CHARS || elements.length > MAX_ELEMENTS,
  };
}

/** Texts are read out and compared here, so that no secret is handed to the page's scripts. */
async function showing(frame: Frame, pattern: RegExp): Promise<Locator[]> {
  const own = (nodes: Node[]): string[] =>
    nodes.map((node) => {
      const texts = [...node.childNodes].map((child) => (child.tagName ? '' : child.textContent));
      return `${node.value ?? ''} ${node.placeholder ?? ''} ${node.tagName === 'SELECT' ? node.textContent : texts.join('')}`;
    });
  // `getByText` finds only the innermost element, and misses a parent that shows the secret too.
  const groups = [frame.locator('input, textarea, select'), frame.locator('*', { hasText: pattern })];
  const found = groups.map(async (group) =>
    (await group.evaluateAll(own)).flatMap((text, index) =>
      pattern.test(squeezed(text)) || pattern.test(text) ? group.nth(index) : [],
    ),
  );
  return [frame.getByText(pattern), ...(await Promise.all(found)).flat()];
}

const sessions = new WeakMap<Page, CDPSession>();

/** A PNG of the viewport, with a box over whatever shows a secret. */
export async function screenshot(page: Page, { pattern }: Secrets): Promise<Buffer> {
  if (pattern) {
    const mask = (await Promise.all(loadedFrames(page).map((frame) => showing(frame, pattern)))).flat();
    return page.screenshot({ mask, maskColor: '#222', timeout: TIMEOUT_MS });
  }
  // Playwright's own call prepares the page and compresses harder, which takes twice as long.
  const session = sessions.get(page) ?? (await page.context().newCDPSession(page));
  sessions.set(page, session);
  const { data } = await session.send('Page.captureScreenshot', { format: 'png', optimizeForSpeed: true });
  return Buffer.from(data, 'base64');
}
