import type { SyntaxNode, Word } from 'unbash';
import { quote, quoteAll } from '../../../../system/shell.ts';
import { wordsOf } from './edits.ts';

/** Where a piece of text stands in a script. */
export interface Site {
  quoting: 'bare' | 'single' | 'ansi' | 'double' | 'heredoc' | 'literal-heredoc';
  /** The shell reads it by rules that our quoting doesn't cover, or reads it twice. */
  fragile: boolean;
  word: Word | undefined;
  /** The words of its simple command, and of those the ones before it. */
  words: string[];
  preceding: string[];
  /** It is part of a commit, tag or stash message. */
  inMessage: boolean;
  /** Its word names the program. */
  isProgram: boolean;
}

const READS_AGAIN = /^(?:eval|trap|let|watch)$|(?:^|\/)(?:ba|z|da)?sh$/;

/** `path` holds the nodes around the text, from the outermost in. */
export function findSite(path: readonly SyntaxNode[]): Site {
  const inner = path.slice(path.findLastIndex((node) => node.type === 'Script'));
  const word = inner.find((node) => node.type === 'Word');
  const command = inner.findLast((node) => node.type === 'Command');
  const all = command ? wordsOf(command) : [];
  const words = all.map((each) => each.value);
  const preceding = words.slice(0, Math.max(word ? all.indexOf(word) : 0, 0));
  const quoting = findQuoting(inner);
  return {
    ...{ quoting, word, words, preceding },
    fragile: path.some(isFragile),
    inMessage: isMessage(word, words, preceding),
    isProgram: word !== undefined && word === command?.name,
  };
}

function isFragile(node: SyntaxNode): boolean {
  if (node.type === 'CommandExpansion') return node.text.startsWith('`');
  if (node.type === 'TestBinary') return /^-(?:eq|ne|[lg][te])$/.test(node.operator);
  if (node.type !== 'Command') return /^(?:Arithmetic|ParameterExpansion|BraceExpansion|ExtendedGlob)/.test(node.type);
  const words = wordsOf(node).map((word) => word.value);
  const reads = (word: string, at: number): boolean =>
    READS_AGAIN.test(word) && (word.endsWith('sh') ? /^-[a-z]*c$/.test(words[at + 1] ?? '') : at === 0);
  return words.some(reads);
}

function findQuoting(path: readonly SyntaxNode[]): Site['quoting'] {
  for (const node of path.toReversed()) {
    if (node.type === 'SingleQuoted') return 'single';
    if (node.type === 'AnsiCQuoted') return 'ansi';
    if (node.type === 'DoubleQuoted' || node.type === 'LocaleString') return 'double';
    if (node.type === 'HereDoc') return node.delimiter?.quoted ? 'literal-heredoc' : 'heredoc';
    if (node.type === 'HereDocBody' && !path.some((other) => other.type === 'HereDoc')) return 'heredoc';
  }
  return 'bare';
}

function isMessage(word: Word | undefined, words: readonly string[], preceding: readonly string[]): boolean {
  if (words[0] !== 'git' || !words.some((each) => /^(?:commit|tag|stash|merge|notes)$/.test(each))) return false;
  return /^(?:-[a-z]*m|--message|save)$/.test(preceding.at(-1) ?? '') || /^(?:--message=|-m.)/.test(word?.value ?? '');
}

/**
 * Writes values so that the shell reads them back unchanged at that site, or gives nothing if it might not. `before`
 * is the script up to there.
 */
export function writeValues(values: readonly string[], { quoting, fragile }: Site, before: string): string | undefined {
  const text = values.join(' ');
  if (fragile && /[^\w@%+=:,./ -]/.test(text)) return undefined;
  const tail = before.slice(-100);
  const endsInName = /\$\w*$/.test(tail);
  if (quoting.endsWith('heredoc')) {
    // On a line of its own making, it could end the heredoc.
    const delimiters = [...before.matchAll(/<<-?\s*\\?["']?([^\s"']+)/g)].map((match) => match[1] ?? '');
    const line = tail.slice(tail.lastIndexOf('\n') + 1).trim() + text.trim();
    if (text.includes('\n') || endsInName || delimiters.some((word) => word.startsWith(line))) return undefined;
    return quoting === 'heredoc' ? text.replace(/[$`\\]/g, '\\$&') : text;
  }
  if (quoting === 'single') return quote(text) === text ? text : `'${quote(text)}'`;
  // A backslash of the skill's would undo our first quote.
  if (/(?<!\\)(?:\\\\)*\\$/.test(tail)) return undefined;
  if (quoting === 'ansi') return text.replace(/['\\]/g, '\\$&');
  const apart = endsInName ? '""' : '';
  return apart + (quoting === 'bare' ? quoteAll(values) : text.replace(/["$`\\]/g, '\\$&'));
}
