import MarkdownIt, { type StateInline, type Token } from 'markdown-it';
import type { Nodes, Parent, RootContent } from 'mdast';
import { convertHtml, hidesText, readCodeElement } from './markdown-html.ts';

// Inline tokens carry no position, and a code span hides its line breaks, so each notes where it starts.
const starts = new WeakMap<Token, number>();

/** markdown-it, because it is over ten times faster than micromark. */
function createParser(preset: 'default' | 'commonmark'): MarkdownIt {
  const parser = new MarkdownIt(preset, { html: true }).disable('strikethrough');
  parser.normalizeLink = (url) => url;
  parser.inline.State = class extends parser.inline.State {
    override push(...details: Parameters<StateInline['push']>): Token {
      const token = super.push(...details);
      if (token.type !== 'text') starts.set(token, this.pos);
      return token;
    }
  };
  return parser;
}

const parser = createParser('default');
// Nothing is rendered, so a `data:` or `file:` link is a link like any other.
parser.validateLink = () => true;
parser.inline.ruler.before('html_inline', 'code-element', readCodeElement);

/** The value of the `html` node that stands where the parser stopped descending. */
export const TOO_DEEP = '<!-- nested too deeply -->';
/** markdown-it's `maxNesting`, past which it drops the text. */
const MAX_LEVEL = 100;

const CONTAINERS: Record<string, string> = {
  paragraph_open: 'paragraph',
  heading_open: 'heading',
  blockquote_open: 'blockquote',
  bullet_list_open: 'list',
  ordered_list_open: 'list',
  list_item_open: 'listItem',
  table_open: 'table',
  tr_open: 'tableRow',
  th_open: 'tableCell',
  td_open: 'tableCell',
  link_open: 'link',
};

/** The blocks of a Markdown text, with their lines and only the fields that the reader uses. */
export function parseMarkdown(text: string, firstLine = 1): RootContent[] {
  const root: Parent = { type: 'root', children: [] };
  const open = [root];
  const add = (token: Token, line: number): void => {
    const parent = open.at(-1) ?? root;
    if (token.nesting < 0) return void open.pop();
    if (token.type === 'html_block' && hidesText(token.content)) {
      for (const piece of convertHtml(token.content)) {
        for (const node of parseMarkdown(piece.markdown, line + piece.offset)) parent.children.push(node);
      }
      return;
    }
    const node = toNode(token, line);
    if (node && token.block && token.nesting > 0 && token.level >= MAX_LEVEL - 1) {
      root.children.push({ type: 'html', value: TOO_DEEP, position: node.position });
    }
    if (node) parent.children.push(node as RootContent);
    // Emphasis and a table's head or body get no node, so their children go to the parent.
    if (token.nesting > 0) open.push(node ? (node as Parent) : parent);
  };
  for (const [token, line] of listTokens(parser.parse(text, {}))) add(token, line + firstLine - 1);
  return root.children;
}

/** Where links, images and link definitions lead, in the order of their lines. */
export function findLinks(text: string): { url: string; line: number }[] {
  const links: { url: string; line: number }[] = [];
  const plain = createParser('commonmark');
  // A definition makes no token, so it is taken as the parser stores it. That also keeps its uses from counting again.
  let blockLine = 1;
  plain.block.ruler.before('reference', 'note-line', (_state, start) => {
    blockLine = start + 1;
    return false;
  });
  const set = (_: object, label: string, { href }: { href: string }): boolean => {
    // CommonMark has no footnotes, and takes a one-word footnote for a definition.
    if (!label.startsWith('^')) links.push({ url: href, line: blockLine });
    return true;
  };
  for (const [token, line] of listTokens(plain.parse(text, { references: new Proxy({}, { set }) }))) {
    const url = token.attrGet('href') ?? token.attrGet('src');
    if (url) links.push({ url, line });
  }
  return links.sort((a, b) => a.line - b.line);
}

/** Block and inline tokens in one run, each with its line. */
function* listTokens(tokens: readonly Token[]): Generator<[Token, number]> {
  let blockLine = 1;
  for (const token of tokens) {
    const { type, map, content, children } = token;
    if (map) blockLine = map[0] + 1;
    if (type !== 'inline') {
      yield [token, blockLine];
      continue;
    }
    let [line, lineEnd] = [blockLine, content.indexOf('\n')];
    for (const child of children ?? []) {
      const start = starts.get(child) ?? 0;
      for (; lineEnd >= 0 && lineEnd < start; lineEnd = content.indexOf('\n', lineEnd + 1)) line++;
      yield [child, line];
      // Text notes no start, so the break before it must count.
      if (child.type.endsWith('break')) [line, lineEnd] = [line + 1, content.indexOf('\n', lineEnd + 1)];
    }
  }
}

function toNode(token: Token, line: number): Nodes | undefined {
  const at = (start: number) => ({ start: { line: start, column: 1 }, end: { line: start, column: 1 } });
  const position = at(line);
  const value = token.content;
  switch (token.type) {
    case 'text':
      return { type: 'text', value, position };
    case 'softbreak':
      return { type: 'text', value: '\n' };
    case 'hardbreak':
      return { type: 'break' };
    case 'code_inline':
      return { type: 'inlineCode', value, position };
    case 'html_block':
    case 'html_inline':
      return { type: 'html', value, position };
    case 'hr':
      return { type: 'thematicBreak' };
    case 'fence':
    case 'code_block': {
      // A code node's position is that of its first line of code.
      const first = at(token.type === 'fence' ? line + 1 : line);
      const [start = 0, end = 0] = token.map ?? [];
      const code = value.replace(/\n$/, '');
      const unclosed = token.type === 'fence' && code !== '' && end - start === code.split('\n').length + 1;
      const lang = token.info.trim().split(/\s/)[0];
      return { type: 'code', lang, meta: unclosed ? 'unclosed' : undefined, value: code, position: first };
    }
  }
  const type = CONTAINERS[token.type];
  if (!type) return undefined;
  const [depth, ordered, url] = [Number(token.tag[1]), token.tag === 'ol', token.attrGet('href')];
  return { type, depth, ordered, url, position, children: [] } as Nodes;
}
