import { describeExpectation } from '../plan/describe.ts';
import type { Expectation } from '../plan/schema.ts';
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

function matches(element: PageElement, { role, name, text, value, checked, disabled }: Expectation): boolean {
  return (
    element.role === role &&
    (name === undefined || element.name === normaliseText(name)) &&
    (text === undefined || textPattern(text).test(element.text)) &&
    (value === undefined || (element.value ?? '') === normaliseText(value)) &&
    (checked === undefined || Boolean(element.checked) === checked) &&
    (disabled === undefined || Boolean(element.disabled) === disabled)
  );
}

/** Null when the part of the page that was kept can't tell. */
export function holds(expectation: Expectation, page: PageState): boolean | null {
  const { url, role, text = '', absent = false } = expectation;
  if (url !== undefined) return urlPattern(url).test(page.url) !== absent;
  const found = role
    ? page.elements.some((element) => matches(element, expectation))
    : textPattern(text).test(page.text);
  return !found && page.cut ? null : found !== absent;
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
