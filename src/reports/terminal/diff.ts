import { visible } from '../harmless.ts';
import type { Page } from './page.ts';

/** Nothing is cut or wrapped: a person approves all of it. What would be invisible is spelt out. */
export function writeDiff(page: Page, patch: string, hash: string, notices: readonly string[]): void {
  const { bold, cyan, dim, green, red, yellow } = page.colours;
  for (const line of visible(patch).replace(/\n$/, '').split('\n')) {
    const paint = /^(diff |--- |\+\+\+ )/.test(line)
      ? bold
      : ({ '+': green, '-': red, '@': cyan }[line.charAt(0)] ?? dim);
    page.raw(`  ${paint(line)}`);
  }
  page.gap();
  page.command('SHA-256', hash);
  for (const notice of notices) page.prose(notice, 2, yellow);
}
