import type { Command, SyntaxNode, Word } from 'unbash';
import { quote, quoteAll } from '../../../../system/shell.ts';

export interface Edit {
  pos: number;
  end: number;
  text: string;
}

/** Of edits that overlap, the one that starts first is kept. */
export function applyEdits(source: string, edits: readonly Edit[]): string {
  let result = '';
  let at = 0;
  for (const edit of edits.toSorted((a, b) => a.pos - b.pos || b.end - a.end)) {
    if (edit.pos < at) continue;
    result += source.slice(at, edit.pos) + edit.text;
    at = edit.end;
  }
  return result + source.slice(at);
}

export function wordsOf(command: Command): Word[] {
  const rest = command.suffix.filter((part) => part.type === 'Word');
  return command.name ? [command.name, ...rest] : [];
}

/** Where a piece of text stands in a script. */
export interface Machine {
  quoting: 'bare' | 'single' | 'double' | 'heredoc' | 'literal-heredoc';
  word: Word | undefined;
  /** The words of its simple command, and of those the ones before it. */
  words: string[];
  preceding: string[];
  /** It is part of a commit, tag or stash message. */
  inMessage: boolean;
}

/** `path` holds the nodes around the text, from the outermost in. */
export function machineOf(path: readonly SyntaxNode[]): Machine {
  const inner = path.slice(path.findLastIndex((node) => node.type === 'Script'));
  const word = inner.find((node) => node.type === 'Word');
  const command = inner.findLast((node) => node.type === 'Command');
  const all = command ? wordsOf(command) : [];
  const words = all.map((each) => each.value);
  const preceding = words.slice(0, Math.max(word ? all.indexOf(word) : 0, 0));
  return { quoting: quotingOf(inner), word, words, preceding, inMessage: isMessage(word, words, preceding) };
}

function quotingOf(path: readonly SyntaxNode[]): Machine['quoting'] {
  for (const node of path.toReversed()) {
    if (node.type === 'SingleQuoted' || node.type === 'AnsiCQuoted') return 'single';
    if (node.type === 'DoubleQuoted') return 'double';
    if (node.type === 'HereDoc') return node.delimiter?.quoted ? 'literal-heredoc' : 'heredoc';
    if (node.type === 'HereDocBody' && !path.some((other) => other.type === 'HereDoc')) return 'heredoc';
  }
  return 'bare';
}

function isMessage(word: Word | undefined, words: readonly string[], preceding: readonly string[]): boolean {
  if (words[0] !== 'git' || !words.some((each) => /^(?:commit|tag|stash|merge|notes)$/.test(each))) return false;
  return /^(?:-[a-z]*m|--message|save)$/.test(preceding.at(-1) ?? '') || /^(?:--message=|-m.)/.test(word?.value ?? '');
}

/** Writes values so that the shell reads them back unchanged at that machine. */
export function written(values: readonly string[], quoting: Machine['quoting']): string {
  const text = values.join(' ');
  if (quoting === 'bare') return quoteAll(values);
  if (quoting === 'single') return quote(text) === text ? text : `'${quote(text)}'`;
  if (quoting === 'double') return text.replace(/["$`\\]/g, '\\$&');
  return quoting === 'heredoc' ? text.replace(/[$`\\]/g, '\\$&') : text;
}
