import type { RootContent } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmTableFromMarkdown } from 'mdast-util-gfm-table';
import { gfmTable } from 'micromark-extension-gfm-table';

const DELIMITER_ROW = /\|[ :]*-|-[ :]*\|/;

/** The blocks of a Markdown text, with their lines. */
export function parseMarkdown(text: string): RootContent[] {
  // The extension tries every line as a table's header, which is slow.
  const tables = DELIMITER_ROW.test(text) && { extensions: [gfmTable()], mdastExtensions: [gfmTableFromMarkdown()] };
  return fromMarkdown(text, tables || {}).children;
}
