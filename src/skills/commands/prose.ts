import type { Nodes } from 'mdast';
import { SLOT } from './clauses.ts';
import { type Ruling, readOverride } from './command.ts';
import { looksLikeCommand } from './programs.ts';

export type Mention =
  { kind: 'command'; line: number; text: string; onLoad: boolean } | { kind: 'link'; line: number; file: string };

export interface Prose {
  /** The words, with a `SLOT` for each mention. */
  text: string;
  mentions: Mention[];
  /** The override comments, by line. */
  overrides: Map<number, Ruling>;
}

export interface Names {
  /** The skill's Markdown file that a link or a name points to. */
  linked(target: string): string | undefined;
}

/** A wrapped line goes on with its sentence, but one that opens with a label or follows a bare command doesn't. */
const WRAP = /(?<!\uE000)\n(?![❌✅✗✓]|[A-Z][\w' ]{0,20}:|Never\b|Always\b|Run\b)|(?<=\uE000)\n(?![A-Z❌✅✗✓])/gu;

/** Most paragraphs are asked for two or three times. */
const flattened = new WeakMap<Nodes, Prose>();

/** Turns a paragraph, a heading or a table cell into plain words. */
export function flatten(root: Nodes, names: Names): Prose {
  const known = flattened.get(root);
  if (known) return known;
  const prose: Prose = { text: '', mentions: [], overrides: new Map() };
  let tail = '';
  const write = (text: string): void => {
    prose.text += text;
    tail = (tail + text).slice(-12);
  };
  const mention = (found: Mention): void => {
    prose.mentions.push(found);
    write(SLOT);
  };
  const visit = (node: Nodes): void => {
    const line = node.position?.start.line ?? 1;
    const target = node.type === 'link' && node.url;
    const file = node.type === 'inlineCode' ? names.linked(node.value) : target && names.linked(target);
    if (file) mention({ kind: 'link', line, file });
    else if (node.type === 'inlineCode') {
      const text = node.value.replace(/^\$ /, '').replace(/\n\s*/g, ' ').trim();
      const onLoad = /(?:^|\s)!$/.test(tail);
      const called = /\b(?:run|execute) $/i.test(tail) && /^(?:[a-z][\w-]* \S|[\w./-]+\.(?:sh|py)$)/.test(text);
      if (onLoad || called || looksLikeCommand(text)) mention({ kind: 'command', line, text, onLoad });
      else write('it');
    } else if (node.type === 'html') {
      const override = readOverride(node.value);
      if (override) prose.overrides.set(line, override);
      if (/^<br/i.test(node.value)) write('. ');
    } else if (node.type === 'text') write(node.value.replaceAll(SLOT, ''));
    else if (node.type === 'break') write('\n');
    else if ('children' in node) node.children.forEach(visit);
  };
  visit(root);
  // A struck-out command is a bad example.
  const text = prose.text.replace(/~~(?=\uE000)/g, '❌ ').replace(WRAP, ' ');
  prose.text = text.replace(/^\[[ xX]\] /, '').replace(/[^\S\n]+/g, ' ');
  flattened.set(root, prose);
  return prose;
}
