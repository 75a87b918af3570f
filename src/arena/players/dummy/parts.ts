import { type Command, forEachChild, type SyntaxNode } from 'unbash';
import { parseWhole } from '../../../skills/commands/syntax.ts';
import { applyEdits } from './fill/edits.ts';

/** A simple command, pipeline or redirected block of some shell text. */
export interface Part {
  pos: number;
  end: number;
  /** How many line breaks come before it. */
  row: number;
}

/** Shell that runs around a part. It may end with any status. */
export interface Wrapping {
  before: string;
  after: string;
  /** While this test holds, the part is not run. */
  unless?: string | undefined;
}

/** These change no file by themselves, and are so common in loops that reporting them would slow a script down. */
const INERT = new Set(
  `: [ basename break cat cd continue cut declare dirname echo exit export false grep head local ls printf pwd read
  readonly return set shift shopt tail test tr trap true unset wait wc`.split(/\s+/),
);

/** The parts that could change something, each before those inside it. None if the text isn't shell. */
export function listParts(source: string): Part[] {
  const tree = parseWhole(source);
  // Anything that ran in between would change what these two variables hold.
  if (!tree || /\$\{?_\b/.test(source)) return [];
  const readsStatuses = source.includes('PIPESTATUS');
  const parts: Part[] = [];
  let [row, counted] = [0, 0];
  const visit = (node: SyntaxNode, parent: SyntaxNode): void => {
    if (node.type === 'Word' || node.type === 'Coproc' || (node.type === 'Statement' && node.background)) return;
    const text = source.slice(node.pos, node.end);
    // A pipeline's commands run at the same time, so it counts as one.
    const standsAlone = parent.type !== 'Pipeline' && parent.type !== 'Function';
    const keepsStatuses = !readsStatuses || (node.type === 'Command' && !text.includes('PIPESTATUS'));
    if (standsAlone && keepsStatuses && mayChange(node, text)) {
      row += source.slice(counted, node.pos).split('\n').length - 1;
      counted = node.pos;
      parts.push({ pos: node.pos, end: node.end, row });
    }
    if (node.type !== 'Command' && node.type !== 'HereDoc') forEachChild(node, (child) => visit(child, node));
  };
  visit(tree, tree);
  return parts;
}

function mayChange(node: SyntaxNode, text: string): boolean {
  if (node.type === 'Command') return !isInert(node, text);
  if (node.type === 'Pipeline') return !node.commands.every((each) => each.type === 'Command' && isInert(each, text));
  return node.type === 'Redirected';
}

function isInert({ name }: Command, text: string): boolean {
  return (!name || INERT.has(name.value)) && !/\$\(|`|>(?!&|\s*\/dev\/null)/.test(text);
}

/** Whether the text is one simple command, or one pipeline of them. */
export function isSingle(source: string): boolean {
  const [statement, ...more] = parseWhole(source)?.commands ?? [];
  const command = more.length === 0 ? statement?.command : undefined;
  const commands = command?.type === 'Pipeline' ? command.commands : [command];
  return commands.every((each) => each?.type === 'Command');
}

/** Wraps each part in words that any POSIX shell takes. Line numbers, `$?` and what `set -e` does stay as they were. */
export function wrapParts(source: string, parts: readonly (Part & Wrapping)[]): string {
  const aside = (command: string): string => `(__was=$?; ${command}; exit $__was) 2>/dev/null && :`;
  const edits = parts.flatMap(({ pos, end, before, after, unless }) => [
    { pos, end: pos, text: `{ ${aside(before)}; ${unless ? `${unless} || ` : ''}` },
    { pos: end, end, text: `; ${aside(after)}; }` },
  ]);
  // Of two parts that end together, the inner one closes first.
  return applyEdits(source, edits.toReversed());
}
