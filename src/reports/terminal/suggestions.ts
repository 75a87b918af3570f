import type { LineFinding } from '../../arena/results/findings.ts';
import { describeRewrite, describeShownAt, describeStale, listDiffLines, type Shown } from '../suggestions.ts';
import { harmless, type Page } from './page.ts';

export type Show = (finding: LineFinding) => Shown;

const MOST = { lines: 12, stale: 3 };

/** The rewrites of one line's findings. A line of code is never cut, since its end may be what changes. */
export function writeRewrites(page: Page, findings: readonly LineFinding[], show: Show, indent: number): void {
  const { dim, green, red } = page.colours;
  const elsewhere = new Set<LineFinding>();
  for (const finding of findings) {
    const { rewrite, shownAt } = show(finding);
    if (shownAt && !findings.includes(shownAt)) elsewhere.add(shownAt);
    if (!rewrite) continue;
    page.prose(describeRewrite(rewrite, finding), indent);
    const lines = listDiffLines(rewrite, finding);
    for (const line of lines.slice(0, MOST.lines)) {
      const paint = { '-': red, '+': green }[line.charAt(0)] ?? dim;
      page.raw(' '.repeat(indent + 2) + paint(harmless(line)));
    }
    if (lines.length > MOST.lines) page.prose(`… ${lines.length - MOST.lines} more lines in --json`, indent + 2, dim);
    for (const text of describeStale(rewrite).slice(0, MOST.stale)) page.prose(text, indent, dim);
  }
  for (const other of elsewhere) page.prose(describeShownAt(other), indent, dim);
}
