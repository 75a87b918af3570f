/* "Visible" and "text" are defined in `programs/journey`, whose source is also part of every exported test. */
import { compileFunction } from 'node:vm';
import type { Frame, Locator, Page } from 'playwright-core';
import { textPattern, wholeTextPattern } from '../judge/expect.ts';
import type { Target } from '../plan/schema.ts';
import { joinPrograms } from '../program.ts';
import type { PageElement } from '../record.ts';
import type { Secrets } from './secrets.ts';

export interface Reading {
  text: string;
  passwords: string[];
  mayFadeIn: boolean;
  parts: { visible: boolean; box: string }[];
}

export interface Match extends Omit<PageElement, 'role' | 'name'> {
  locator: Locator;
}

interface Query {
  role: string | undefined;
  name: string | RegExp | undefined;
  text: RegExp | undefined;
  within: Query | undefined;
}

const program: {
  see(elements: unknown[], fadedIn?: boolean): Reading;
  find(page: Page, query: Query, fadedIn: boolean): Promise<Match[]>;
  listLoadedFrames(page: Page): Frame[];
  listVisibleFrames(page: Page, fadedIn?: boolean): Promise<Frame[]>;
} = compileFunction(`${joinPrograms('find', 'see')}\nreturn { see, find, listLoadedFrames, listVisibleFrames };`)();

export const { see, listLoadedFrames, listVisibleFrames } = program;

/** Every visible element that matches, whatever `nth` says. Texts are compared here, and not in the page. */
export function findTargets(
  page: Page,
  secrets: Secrets,
  target: Target,
  reveal = (name: string): string | RegExp => secrets.revealName(name),
  fadedIn = false,
): Promise<Match[]> {
  const toQuery = ({ role, name, text, within }: Target): Query => ({
    role,
    name: name === undefined ? undefined : reveal(name),
    text: text === undefined ? undefined : (role ? textPattern : wholeTextPattern)(secrets.reveal(text)),
    within: within && toQuery(within),
  });
  return program.find(page, toQuery(target), fadedIn);
}
