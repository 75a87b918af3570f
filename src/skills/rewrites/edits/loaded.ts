import type { Rewrite } from '../rewrite.ts';
import type { Mend, Site } from '../rule.ts';
import { findBlock } from './blocks.ts';
import { readTail } from './lines.ts';
import type { Snippet } from './snippet.ts';

/** The offset of the `!` that has a loader run a code span, before any model reads it. */
export const findLoaderMark = ({ place, holder, page }: Snippet): number | undefined =>
  place === 'hook' && holder?.kind === 'span' && page.text[holder.start - 1] === '!' ? holder.start - 1 : undefined;

/** In a fence of Markdown, the command was only meant to be shown. */
export function escapeExample(snippet: Snippet): Rewrite | undefined {
  const { page } = snippet;
  const [mark, block] = [findLoaderMark(snippet), findBlock(page, snippet.start)];
  const isExample =
    block?.kind === 'code' && /(?:```|~~~) *(?:markdown|md|text|yaml)\b/.test(readTail(page.text, block.start));
  const edits = mark !== undefined && isExample && page.toEdits([{ start: mark, end: mark, text: '\\' }]);
  const reason = 'The loader runs this even in an example. A backslash before the `!` stops that.';
  return edits ? { rule: 'escape-example', kind: 'rewrite', reason, edits, stale: [] } : undefined;
}

/** The guards in words that would hold if the model ran the command, as it does once the `!` is gone. */
export function listUnloaded(snippet: Snippet, site: Site, mendSite: (site: Site) => Mend[]): Mend[] {
  if (findLoaderMark(snippet) === undefined || findBlock(snippet.page, snippet.start)?.kind === 'code') return [];
  return mendSite({ ...site, statement: { ...site.statement, place: 'inline' } })
    .filter(({ sentence, changes }) => sentence && changes.length === 0)
    .map((mend) => ({ ...mend, reason: `${mend.reason} With its \`!\`, it would run before anyone could look.` }));
}
