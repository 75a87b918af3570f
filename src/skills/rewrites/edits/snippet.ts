import type { Statement } from '../rule.ts';
import type { Range, Splice } from './lines.ts';
import type { Page } from './page.ts';

/** A piece of shell in a page: a whole script, a hook's command, or one command in Markdown. */
export interface Snippet extends Range {
  page: Page;
  shell: string;
  place: Statement['place'];
  /** In Markdown: the code span with its marks, or the block with its fences. */
  holder?: (Range & { kind: 'span' | 'block' }) | undefined;
  /** What puts other shell in its place. Undefined if that can't stand there. */
  write(shell: string): Splice[] | undefined;
}
