import type { CDPSession, Frame, Page } from 'playwright-core';
import { escapeRegExp, keyOf, listSought, normaliseText } from '../judge/expect.ts';
import type { Expectation } from '../plan/schema.ts';
import type { PageElement, PageState } from '../record.ts';
import { readPieces } from './in-page.ts';
import type { Secrets } from './secrets.ts';
import { findTargets, listLoadedFrames, listVisibleFrames, type Reading, see } from './sight.ts';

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
  box?: Record<'x' | 'y' | 'width' | 'height', number>;
}

/** A node of the accessibility tree and its descendants, without those whose box is one that no one can see. */
function flatten(node: AriaNode | string, unseen: ReadonlySet<string>, passwords: readonly string[]): PageElement[] {
  if (typeof node === 'string' || node.role === 'text') return [];
  const { role, name = '', text = '', children = [], box } = node;
  if (box && unseen.has([box.x, box.y, box.width, box.height].join())) return [];
  const element: PageElement = { role, name, text: '' };
  if (node.checked === true) element.checked = true;
  if (node.disabled) element.disabled = true;
  if (FIELDS.includes(role)) {
    const chosen = children.find((child): child is AriaNode => typeof child === 'object' && child.selected === true);
    element.value = passwords.includes(text) ? '[password]' : (chosen?.name ?? text);
  }
  return [element, ...children.flatMap((child) => flatten(child, unseen, passwords))];
}

function listUnseenBoxes({ parts }: Reading): Set<string> {
  const unseen = new Set(parts.map(({ box }) => box));
  for (const { box, visible } of parts) if (visible) unseen.delete(box);
  return unseen;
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
export async function readPage(page: Page, secrets: Secrets, expectations: readonly Expectation[]): Promise<PageState> {
  const url = page.url();
  const frames = await listVisibleFrames(page);
  const [texts, trees, shown] = await Promise.all([
    Promise.all(frames.map((frame) => frame.locator('*').evaluateAll(see))),
    Promise.all(frames.map((frame) => frame.locator(':root').ariaSnapshotJSON({ boxes: true, timeout: TIMEOUT_MS }))),
    findShown(frames, secrets),
  ]);
  const text = texts.map((each) => each.text).join('\n');
  const passwords = texts.flatMap((each) => each.passwords);
  const hidden = passwords.map(normaliseText);
  const elements = texts.flatMap((reading, at) => {
    const unseen = listUnseenBoxes(reading);
    return (trees[at] as AriaNode[]).flatMap((node) => flatten(node, unseen, hidden));
  });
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
  const names = elements.map(({ name }) => ({ raw: name, masked: safe(name) }));
  const keep = (all: readonly PageElement[]): PageElement[] =>
    all.slice(0, MAX_ELEMENTS).map(({ role, name, text, value, checked, disabled }) => ({
      role,
      name: safe(name),
      text: clean(text),
      ...(value !== undefined && { value: clean(value) }),
      ...(checked && { checked }),
      ...(disabled && { disabled }),
    }));
  // A plan gives a name as it is masked. Only what the page already shows is handed back to it.
  const unmask = (name: string): string | RegExp => {
    const raws = names.flatMap(({ raw, masked }) => (masked === normaliseText(name) ? raw : []));
    return raws.some((raw) => raw !== name) ? new RegExp(`^(?:${raws.map(escapeRegExp).join('|')})$`) : name;
  };
  const findSought = async (fadedIn: boolean): Promise<PageState['found']> => {
    const found = listSought(expectations).map(async (sought) => {
      const { role = '', name = '' } = sought;
      const matches = await findTargets(page, secrets, sought, unmask, fadedIn);
      return [keyOf(sought), keep(matches.map((match) => ({ ...match, role, name })))] as const;
    });
    return Object.fromEntries(await Promise.all(found));
  };
  const readFadedIn = async (): Promise<PageState['fadedIn']> => {
    const all = (await listVisibleFrames(page, true)).map((frame) => frame.locator(':root').evaluateAll(see, true));
    return { text: clean((await Promise.all(all)).map((each) => each.text).join('\n')), found: await findSought(true) };
  };
  const mayFadeIn = expectations.length > 0 && texts.some((each) => each.mayFadeIn);
  const [found, fadedIn] = await Promise.all([findSought(false), mayFadeIn && readFadedIn()]);
  if (page.url() !== url) throw new Error('The page kept changing');
  return {
    url: secrets.mask(url),
    text: clean(text),
    elements: keep(elements),
    found,
    ...(fadedIn && { fadedIn }),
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
