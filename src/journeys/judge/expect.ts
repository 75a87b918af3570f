import { describeExpectation } from '../plan/describe.ts';
import type { Expectation, Target } from '../plan/schema.ts';
import type { PageElement, PageState } from '../record.ts';
import type { CheckResult } from '../types.ts';

export const normaliseText = (text: string): string =>
  text
    .replace(/[\u200b\u00ad]/g, '')
    .replace(/\s+/g, ' ')
    .trim()
    .normalize();

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

/** Of the scripts that put spaces between words. */
const LETTER = '[a-zß-öø-ɏά-ώа-ӿḀ-ỹ]';
const isLetter = (character = ''): boolean => new RegExp(LETTER, 'i').test(character);

/** Case and spacing are free, but a word or number must be whole: 4.95 is not in 84.95. */
export function textPattern(text: string): RegExp {
  const wanted = normaliseText(text);
  const before = /^\d/.test(wanted) ? '(?<!\\d[.,]?)' : isLetter(wanted[0]) ? `(?<!${LETTER})` : '';
  const after = /\d$/.test(wanted) ? '(?![.,]?\\d)' : isLetter(wanted.at(-1)) ? `(?!${LETTER})` : '';
  return new RegExp(before + escapeRegExp(wanted).replaceAll(' ', '\\s+') + after, 'i');
}

/** The host is left out, so that a plan holds on another deployment. */
export const dropOrigin = (url: string): string => url.replace(/^https?:\/\/[^/?#]*/i, '');

/** For a whole address. A path is not sought in the query, or /login?next=/account would pass for /account. */
export function urlPattern(url: string): RegExp {
  const wanted = dropOrigin(url);
  const encoded = (character: string): string =>
    [...new TextEncoder().encode(character)].map((byte) => `%${byte.toString(16).toUpperCase()}`).join('');
  const spelt = escapeRegExp(wanted).replace(/[^!-~]|["<>]/gu, (character) =>
    character === ' '
      ? '(?:%20|\\+)'
      : /["<>]/.test(character)
        ? `(?:${character}|${encoded(character)})`
        : encoded(character),
  );
  const before = wanted.startsWith('/') ? '(?:[^#]*#)?[^?]*' : '.*';
  const after = /\d$/.test(wanted) ? '(?!\\d)' : '';
  return new RegExp(`^(?:\\w+:\\/\\/[^/]*)?(?=\\/)${before}${spelt}${after}`);
}

/** All of an element's text, as a target that has no role gives it. */
export const wholeTextPattern = (text: string): RegExp => new RegExp(`^${textPattern(text).source}$`, 'i');

export const keyOf = ({ role, name, text, within }: Target): string =>
  JSON.stringify([role, name, text, within && [within.role, within.name, within.text]]);

/** The elements that a page must be asked for, before these can be judged by it. */
export function listSought(expectations: readonly Expectation[]): Target[] {
  const all = expectations.flatMap(({ role, name, within }): Target[] => [
    ...(within ? [within] : []),
    ...(role ? [{ role, name, within }] : []),
  ]);
  return [...new Map(all.map((target) => [keyOf(target), target])).values()];
}

function listElements(page: PageState, target: Target): PageElement[] | undefined {
  if (page.found) return page.found[keyOf(target)];
  const { role, name } = target;
  return page.elements.filter(
    (each) => each.role === role && (name === undefined || each.name === normaliseText(name)),
  );
}

function matches(element: PageElement, { text, value, checked, disabled }: Expectation): boolean {
  return (
    (text === undefined || textPattern(text).test(element.text)) &&
    (value === undefined || (element.value ?? '') === normaliseText(value)) &&
    (checked === undefined || Boolean(element.checked) === checked) &&
    (disabled === undefined || Boolean(element.disabled) === disabled)
  );
}

/** Whether the answer would change if what is transparent outside the window faded in. */
export const needsScroll = (expectation: Expectation, page: PageState): boolean =>
  Boolean(page.fadedIn) && holdsNow(expectation, page) !== holdsNow(expectation, { ...page, ...page.fadedIn });

/** Null when the part of the page that was kept can't tell, or when what is lacking may yet fade in. */
export function holds(expectation: Expectation, page: PageState): boolean | null {
  const now = holdsNow(expectation, page);
  const limits = expectation.absent || expectation.count !== undefined;
  return now && limits && needsScroll(expectation, page) ? null : now;
}

function holdsNow(expectation: Expectation, page: PageState): boolean | null {
  const { url, role, name, text = '', within, nth, count, absent = false } = expectation;
  if (url !== undefined) return urlPattern(url).test(page.url) !== absent;
  const holders = within ? listElements(page, within) : [page];
  const elements = role ? listElements(page, { role, name, within }) : [];
  if (!holders || !elements) return null;
  // What a missing row lacks proves nothing.
  if (holders.length === 0) return page.cut ? null : false;
  const found = role
    ? (nth ? elements.slice(nth - 1, nth) : elements).filter((element) => matches(element, expectation)).length
    : holders.flatMap((holder) => holder.text.match(new RegExp(textPattern(text), 'gi')) ?? []).length;
  if (page.cut && found <= (count ?? 0)) return null;
  return count === undefined ? found > 0 !== absent : found === count;
}

export const findHolding = (
  expectations: readonly Expectation[] | undefined,
  page: PageState,
): Expectation | undefined => expectations?.find((expectation) => holds(expectation, page));

export function checkAll(expectations: readonly Expectation[] | undefined, page: PageState): CheckResult[] {
  return (expectations ?? []).map((expectation) => ({
    expectation,
    description: describeExpectation(expectation),
    holds: holds(expectation, page),
  }));
}
