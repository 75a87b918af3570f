import type { CDPSession, Frame, Page } from 'playwright-core';
import { normaliseText } from '../judge/expect.ts';
import type { PageElement, PageState } from '../record.ts';
import { readPieces, readText } from './in-page.ts';
import type { Secrets } from './secrets.ts';

const MAX_CHARS = 200_000;
const MAX_ELEMENTS = 5000;
const TIMEOUT_MS = 15_000;
const MASKED_TRIES = 3;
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
const listLoadedFrames = (page: Page): Frame[] =>
  page.frames().filter((frame) => frame === page.mainFrame() || !/^(chrome-error:|$)/.test(frame.url()));

/** The main frame first. */
export async function listVisibleFrames(page: Page): Promise<Frame[]> {
  const shown = (frame: Frame): Promise<boolean> | true =>
    frame === page.mainFrame() ||
    frame
      .frameElement()
      .then((element) => element.isVisible())
      .catch(() => false);
  const frames = listLoadedFrames(page);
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

interface Shown {
  frame: Frame;
  /** Its index among the frame's elements. */
  owner: number;
  text: string;
  masked: string;
}

/** What shows any of a secret. Texts are read out and compared here, so that no secret is handed to the page's scripts. */
async function findShown(frames: readonly Frame[], secrets: Secrets): Promise<Shown[]> {
  if (!secrets.pattern) return [];
  const found = frames.map(async (frame) =>
    (await frame.locator('*').evaluateAll(readPieces)).flatMap((pieces) => {
      const texts = pieces.map(([, text]) => normaliseText(text));
      const masked = secrets.maskAcross(texts);
      return pieces.map(([owner], at) => ({ frame, owner, text: texts[at] ?? '', masked: masked[at] ?? '' }));
    }),
  );
  return (await Promise.all(found)).flat().filter(({ text, masked }) => text !== masked);
}

/** What code judges by, with no secret in it. */
export async function readPage(page: Page, secrets: Secrets): Promise<PageState> {
  const url = page.url();
  const frames = await listVisibleFrames(page);
  const [texts, trees, shown] = await Promise.all([
    Promise.all(frames.map((frame) => frame.evaluate(readText))),
    Promise.all(frames.map((frame) => frame.locator(':root').ariaSnapshotJSON({ timeout: TIMEOUT_MS }))),
    findShown(frames, secrets),
  ]);
  const text = texts.map((each) => each.text).join('\n');
  const passwords = texts.flatMap((each) => each.passwords);
  if (page.url() !== url) throw new Error('The page kept changing');
  const elements: PageElement[] = [];
  const hidden = passwords.map(normaliseText);
  for (const node of trees.flat() as AriaNode[]) flatten(node, elements, hidden);
  // An element may hold so little of a secret that only its neighbours give it away.
  const known = new Map(shown.map((each) => [each.text, each.masked]));
  let obscured = false;
  // Masking comes before cutting, which could leave half a secret.
  const clean = (raw: string): string => {
    const plain = normaliseText(raw);
    const masked = known.get(plain) ?? secrets.mask(plain);
    known.set(plain, masked);
    obscured ||= secrets.hidesSought(plain, masked);
    return masked.slice(0, MAX_CHARS).replace(/\p{Cs}/gu, '\ufffd');
  };
  // A name can be made of a field's value.
  const safe = (raw: string): string => {
    const name = clean(
      hidden.reduce((result, each) => (each.length > 7 ? result.replaceAll(each, '[password]') : result), raw),
    );
    secrets.noteName(raw, name);
    return name;
  };
  return {
    url: secrets.mask(url),
    text: clean(text),
    elements: elements.slice(0, MAX_ELEMENTS).map((each) => ({
      ...each,
      name: safe(each.name),
      text: clean(each.text),
      ...(each.value !== undefined && { value: clean(each.value) }),
    })),
    cut: obscured || text.length > MAX_CHARS || elements.length > MAX_ELEMENTS,
  };
}

const sessions = new WeakMap<Page, CDPSession>();

/** If what shows a secret has changed meanwhile, the boxes may have missed it. In the end everything gets one. */
async function takeMaskedScreenshot(page: Page, secrets: Secrets, pattern: RegExp): Promise<Buffer> {
  const options = { maskColor: '#222', timeout: TIMEOUT_MS };
  let before = await findShown(listLoadedFrames(page), secrets);
  for (let tries = 0; tries < MASKED_TRIES; tries++) {
    const whole = listLoadedFrames(page).map((frame) => frame.getByText(pattern));
    const parts = before.map(({ frame, owner }) => frame.locator('*').nth(owner));
    const png = await page.screenshot({ ...options, mask: [...whole, ...parts] });
    const after = await findShown(listLoadedFrames(page), secrets);
    if (after.every(({ frame, owner }) => before.some((each) => each.frame === frame && each.owner === owner)))
      return png;
    before = after;
  }
  return page.screenshot({ ...options, mask: [page.locator('*')] });
}

/** A PNG of the viewport, with a box over whatever shows a secret. */
export async function takeScreenshot(page: Page, secrets: Secrets): Promise<Buffer> {
  if (secrets.pattern) return takeMaskedScreenshot(page, secrets, secrets.pattern);
  // Playwright's own call prepares the page and compresses harder, which takes twice as long.
  const session = sessions.get(page) ?? (await page.context().newCDPSession(page));
  sessions.set(page, session);
  const { data } = await session.send('Page.captureScreenshot', { format: 'png', optimizeForSpeed: true });
  return Buffer.from(data, 'base64');
}
