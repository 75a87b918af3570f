import type { Command, SyntaxNode } from 'unbash';
import type { Risk } from '../../../../skills/commands/risk.ts';
import { type Edit, holds, type Span, wordsOf } from './edits.ts';

/** A program that can't run here is taken to succeed in silence, so that what is risky beside it still runs. */
export interface Bypass {
  edits: Edit[];
  /** The words that don't run. */
  span: Span;
  /** A risky command waits for it to succeed. */
  isAwaited: boolean;
}

/**
 * Gives nothing where a risky command needs the program's output or its failure, or where there is none to reach.
 * A filter is a bundled script that does no more with real input than with none.
 */
export function bypassTool(
  node: Command,
  ancestors: readonly SyntaxNode[],
  risks: readonly Risk[],
  isFilter: (risk: Risk) => boolean,
): Bypass | undefined {
  const words = wordsOf(node);
  const span = { pos: words[0]?.pos ?? node.pos, end: words.at(-1)?.end ?? node.end };
  let [reaches, isAwaited, isFiltered] = [false, false, false];
  const path = [...ancestors, node];
  for (const [at, outer] of ancestors.entries()) {
    const inner = path[at + 1] ?? node;
    const after = risks.filter((risk) => holds({ pos: inner.end, end: outer.end }, risk));
    if (/^(?:CommandExpansion|ProcessSubstitution|Function)$/.test(outer.type)) return undefined;
    if ('clause' in outer && outer.clause === inner) return undefined;
    if (outer.type === 'Pipeline') {
      const onlyWrites = after.every((risk) => risk.words.length === 0 || risk.words[0] === 'tee' || isFilter(risk));
      if (!onlyWrites || outer.prefixes.length > 0) return undefined;
      reaches ||= after.length > 0;
      isFiltered ||= after.some(isFilter);
    } else if (outer.type === 'AndOr') {
      const from = outer.commands.findIndex((part) => holds(part, node));
      const fallback = outer.commands.slice(outer.operators.indexOf('||', from) + 1);
      const hasFallback = outer.operators.includes('||', from);
      if (hasFallback && after.some((risk) => fallback.some((part) => holds(part, risk)))) return undefined;
      isAwaited ||= after.length > 0;
    }
  }
  reaches ||= risks.some((risk) => risk.words.length === 0 && holds(node, risk));
  if (!reaches && !isAwaited) return undefined;
  const standIn = isFiltered && words.some(({ value }) => /\bjson$/.test(value)) ? "echo '[]'" : ':';
  // Redirections may stand between the words, and must stay.
  return { edits: words.map(({ pos, end }, at) => ({ pos, end, text: at === 0 ? standIn : '' })), span, isAwaited };
}
