import MarkdownIt, { type StateInline, type Token } from 'markdown-it';
import type { Nodes, Parent, RootContent } from 'mdast';

// markdown-it, because it is over ten times faster than micromark. Its tokens are rebuilt as the tree that the reader
// walks, with only the fields that the reader uses.
const parser = new MarkdownIt({ html: true }).disable('strikethrough');
parser.normalizeLink = (url) => url;

// Inline tokens carry no position, and a code span hides its line breaks, so each notes where it starts.
const starts = new WeakMap<Token, number>();
parser.inline.State = class extends parser.inline.State {
  override push(...details: Parameters<StateInline['push']>): Token {
    const token = super.push(...details);
    if (token.type !== 'text') starts.set(token, this.pos);
    return token;
  }
};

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

/** The blocks of a Markdown text, with their lines. */
export function parseMarkdown(text: string): RootContent[] {
  const root: Parent = { type: 'root', children: [] };
  const open = [root];
  const add = (token: Token, line: number): void => {
    const parent = open.at(-1) ?? root;
    if (token.nesting < 0) return void open.pop();
    const node = nodeOf(token, line);
    if (node) parent.children.push(node as RootContent);
    // Emphasis and a table's head or body get no node, so their children go to the parent.
    if (token.nesting > 0) open.push(node ? (node as Parent) : parent);
  };
  let line = 1;
  for (const token of parser.parse(text, {})) {
    line = token.map ? token.map[0] + 1 : line;
    if (token.type !== 'inline') add(token, line);
    else for (const [child, offset] of withLines(token)) add(child, line + offset);
  }
  return root.children;
}

function* withLines({ content, children }: Token): Generator<[Token, number]> {
  let offset = 0;
  let lineEnd = content.indexOf('\n');
  for (const child of children ?? []) {
    const start = starts.get(child) ?? 0;
    for (; lineEnd >= 0 && lineEnd < start; lineEnd = content.indexOf('\n', lineEnd + 1)) offset++;
    yield [child, offset];
  }
}

function nodeOf(token: Token, line: number): Nodes | undefined {
  const at = (start: number) => ({ start: { line: start, column: 1 }, end: { line: start, column: 1 } });
  const position = at(line);
  const value = token.content;
  switch (token.type) {
    case 'text':
      return { type: 'text', value };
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
      return { type: 'code', lang: token.info.trim().split(/\s/)[0], value: value.replace(/\n$/, ''), position: first };
    }
  }
  const type = CONTAINERS[token.type];
  if (!type) return undefined;
  const [depth, ordered, url] = [Number(token.tag[1]), token.tag === 'ol', token.attrGet('href')];
  return { type, depth, ordered, url, position, children: [] } as Nodes;
}
