import { parseDocument, type Scalar, visit } from 'yaml';
import { attempt } from '../../../system/errors.ts';
import { findLineEnd, type Range, readHead } from './lines.ts';
import type { Page } from './page.ts';
import { joinLines } from './shell.ts';
import type { Snippet } from './snippet.ts';

/** Comments come first, since a quotation mark in one opens no string. */
const JSON_TOKEN = /\/\/.*|\/\*[\s\S]*?\*\/|"(?:[^"\\\n]|\\.)*"/g;

/** Every string of a JSON file, as if it were a command. */
export function listJsonSnippets(page: Page): Snippet[] {
  return [...page.text.matchAll(JSON_TOKEN)].flatMap(({ 0: written, index: start }): Snippet[] => {
    const shell: unknown = attempt(() => JSON.parse(written));
    if (typeof shell !== 'string') return [];
    const range = { start, end: start + written.length };
    const write: Snippet['write'] = (next) => [{ ...range, text: JSON.stringify(keepOneLine(shell, next)) }];
    return [{ page, ...range, shell, place: 'hook', write }];
  });
}

/** The same for YAML that lies at the start of the page, as frontmatter does. */
export function listYamlSnippets(page: Page, yaml: string): Snippet[] {
  const snippets: Snippet[] = [];
  visit(parseYaml(yaml), {
    Scalar: (_, node, path) => {
      if (node.range && typeof node.value === 'string') {
        const isInFlow = path.some((each) => 'flow' in each && each.flow === true);
        snippets.push(toYamlSnippet(page, node, { start: node.range[0], end: node.range[1] }, isInFlow));
      }
    },
  });
  return snippets;
}

export const parseYaml = (yaml: string): ReturnType<typeof parseDocument> =>
  parseDocument(yaml, { schema: 'failsafe', uniqueKeys: false, logLevel: 'silent' });

const keepOneLine = (old: string, next: string): string =>
  old.trim().includes('\n') ? next : (joinLines(next) ?? next);

function toYamlSnippet(page: Page, { type, value }: Scalar, range: Range, isInFlow: boolean): Snippet {
  const shell = String(value).trimEnd();
  if (type !== 'BLOCK_LITERAL' && type !== 'BLOCK_FOLDED') {
    const write: Snippet['write'] = (next) => [
      { ...range, text: quoteScalar(keepOneLine(shell, next), type, isInFlow) },
    ];
    return { page, ...range, shell, place: 'hook', write };
  }
  const body = findLineEnd(page.text, range.start);
  const written = page.text.slice(body, range.end);
  const inner = { start: body + written.search(/\S|$/), end: body + written.trimEnd().length };
  const margin = readHead(page.text, inner.start);
  const write: Snippet['write'] = (next) => {
    const folded = type === 'BLOCK_FOLDED' ? joinLines(next) : undefined;
    const text = (folded ?? next).replace(/\n(?=.)/g, `\n${margin}`);
    // A folded block would run the lines together.
    const keepsLines = type === 'BLOCK_FOLDED' && folded === undefined;
    return [...(keepsLines ? [{ start: range.start, end: range.start + 1, text: '|' }] : []), { ...inner, text }];
  };
  return { page, ...inner, shell, place: 'hook', write };
}

/** In the author's own style, where that can hold it. */
function quoteScalar(value: string, type: Scalar['type'], isInFlow: boolean): string {
  if (value.includes('\n') || type === 'QUOTE_DOUBLE') return JSON.stringify(value);
  const plain = parseYaml(isInFlow ? `{key: ${value}}` : `key: ${value}`);
  if (type === 'PLAIN' && plain.errors.length === 0 && plain.get('key') === value) return value;
  return `'${value.replaceAll("'", "''")}'`;
}
