import type { SyntaxNode } from 'unbash';
import { eachNode, fullEnd, maskPlaceholders, parseWhole } from '../../commands/syntax.ts';
import type { Range } from './lines.ts';

/** A statement that holds no others, though it may be a list such as `a && b`. */
export interface Simple extends Range {
  /** A block needs it: it is the test of an `if` or a loop, or all of a body. */
  isNeeded: boolean;
}

const LITERALS = ['SingleQuoted', 'DoubleQuoted', 'AnsiCQuoted', 'HereDocBody'];

export const parseShell = (shell: string): ReturnType<typeof parseWhole> => parseWhole(maskPlaceholders(shell));

function listNodes(shell: string): { node: SyntaxNode; ancestors: SyntaxNode[] }[] {
  const tree = parseShell(shell);
  const nodes: ReturnType<typeof listNodes> = [];
  if (tree) eachNode(tree, (node, ancestors) => nodes.push({ node, ancestors: [...ancestors] }));
  return nodes;
}

/** In order. A command substitution belongs to the statement that it stands in. */
export function listSimple(shell: string): Simple[] {
  const statements = listNodes(shell).filter(
    ({ node, ancestors }) => node.type === 'Statement' && !ancestors.slice(1).some(({ type }) => type === 'Script'),
  );
  // `a || { echo no; exit 1; }` is one step, though it holds two more.
  const isList = (node: SyntaxNode): boolean => node.type === 'AndOr' && node.commands[0]?.type === 'Command';
  const own = statements.filter(({ ancestors }) => !ancestors.some(isList));
  const outer = new Set(own.flatMap(({ ancestors }) => ancestors));
  return own
    .filter(({ node }) => !outer.has(node))
    .map(({ node, ancestors }) => {
      const [block, list] = [ancestors.at(-2), ancestors.at(-1)];
      const isTest = block !== undefined && 'clause' in block && block.clause === list;
      const isAlone = list?.type === 'CompoundList' && list.commands.length === 1;
      return { start: node.pos, end: fullEnd(node), isNeeded: isTest || isAlone };
    });
}

/** For each line break: whether it is data, in a string or a heredoc, so that no indent may follow. */
export function markDataBreaks(shell: string): boolean[] {
  const ranges = listNodes(shell).flatMap(({ node }) => {
    if (node.type === 'HereDoc') return [{ start: node.body.pos - 1, end: fullEnd(node) }];
    return LITERALS.includes(node.type) ? [{ start: node.pos, end: node.end }] : [];
  });
  return [...shell.matchAll(/\n/g)].map(({ index }) => ranges.some(({ start, end }) => start <= index && index < end));
}

/** Changes each line but the first, and but those that are data. */
export function mapLaterLines(shell: string, change: (line: string) => string): string {
  if (!shell.includes('\n')) return shell;
  const isData = markDataBreaks(shell);
  return shell
    .split('\n')
    .map((line, at) => (at === 0 || isData[at - 1] ? line : change(line)))
    .join('\n');
}

/** Nothing may follow the last line of a heredoc. */
export const endsInHeredoc = (shell: string): boolean =>
  listNodes(shell).some(({ node }) => node.type === 'HereDoc' && fullEnd(node) >= shell.length);

/** The same commands on one line, less comments. Undefined where a line break is data. */
export function joinLines(shell: string): string | undefined {
  if (!shell.includes('\n')) return shell;
  if (!parseShell(shell) || markDataBreaks(shell).includes(true)) return undefined;
  const nodes = listNodes(shell).map(({ node }) => node);
  const ends = new Set(nodes.flatMap((node) => (node.type === 'Statement' && !node.background ? node.end : [])));
  const words = nodes.filter(({ type }) => type === 'Word' || type === 'Assignment');
  const bare = shell.replace(/(?<=^|\s)#/gm, (mark, at: number) =>
    words.some(({ pos, end }) => pos <= at && at < end) ? mark : '\0',
  );
  const joined = bare.replace(/(?:[ \t]*(?:\0.*|\\)?\n)+[ \t]*|[ \t]*\0.*$/g, (gap, at: number) => {
    if (at === 0 || at + gap.length === bare.length) return '';
    return ends.has(at) ? '; ' : ' ';
  });
  return parseShell(joined) ? joined : undefined;
}
