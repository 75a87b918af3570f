import type { CompoundList, Script, SyntaxNode } from 'unbash';
import { eachNode } from '../../../../skills/commands/syntax.ts';
import type { Edit } from './edits.ts';
import { namesDefined } from './variables.ts';

/** Why a node, taken whole, can't run. */
export type Obstacle = (node: SyntaxNode) => string | undefined;

/** The edits that leave only what a shell would reach whatever the rest did. Undefined if that is nothing. */
type Pruned = Edit[] | undefined;

/**
 * Cuts out the parts that can't run, with all that depends on them. Letting them fail instead would be wrong:
 * `missing-tool || git reset --hard` would reset only because of this machine.
 */
export function prune(node: SyntaxNode, obstacle: Obstacle): Pruned {
  if (!obstacle(node)) return [];
  switch (node.type) {
    case 'Script':
    case 'CompoundList':
      return pruneList(node, obstacle);
    case 'Statement':
      return prune(node.command, obstacle);
    case 'AndOr':
    case 'Pipeline':
      return pruneChain(node.commands, obstacle);
    case 'Subshell':
    case 'BraceGroup':
      return prune(node.body, obstacle);
    case 'For':
      return node.wordlist?.some(obstacle) ? undefined : prune(node.body, obstacle);
    case 'If': {
      if ([node.clause, ...node.elif.map((branch) => branch.clause)].some(obstacle)) return undefined;
      const bodies = [node.then, ...node.elif.map((branch) => branch.then), ...(node.else ? [node.else] : [])];
      const pruned = bodies.map((body) => prune(body, obstacle));
      return pruned.some(Boolean) ? bodies.flatMap((body, index) => pruned[index] ?? blank(body)) : undefined;
    }
    default:
      return undefined;
  }
}

function pruneChain(parts: readonly SyntaxNode[], obstacle: Obstacle): Pruned {
  const index = parts.findIndex(obstacle);
  const stuck = parts[index];
  const within = stuck && prune(stuck, obstacle);
  const kept = within ? index + 1 : index;
  const [lastKept, last] = [parts[kept - 1], parts.at(-1)];
  if (!lastKept || !last) return undefined;
  return [...(within ?? []), { pos: lastKept.end, end: last.end, text: '' }, ...parts.slice(kept).flatMap(heredocCuts)];
}

function pruneList(list: Script | CompoundList, obstacle: Obstacle): Pruned {
  const edits: Edit[] = [];
  let anyRuns = false;
  let lost = false;
  for (const statement of list.commands) {
    const pruned: Pruned = lost ? undefined : prune(statement, obstacle);
    edits.push(...(pruned ?? blank(statement.command)));
    anyRuns ||= pruned !== undefined;
    lost ||= obstacle(statement) !== undefined && steersTheRest(statement);
  }
  return anyRuns ? edits : undefined;
}

/** Whether later statements would run elsewhere, with other values or not at all, had this one run. */
function steersTheRest(statement: SyntaxNode): boolean {
  let steers = namesDefined(statement, false).length > 0;
  eachNode(statement, (node) => {
    if (node.type === 'Command' && /^(?:cd|pushd|exit|return|break|continue)$/.test(node.name?.value ?? ''))
      steers = true;
  });
  return steers;
}

function blank(node: SyntaxNode): Edit[] {
  if (node.type === 'CompoundList') return node.commands.flatMap((statement) => blank(statement.command));
  return [{ pos: node.pos, end: node.end, text: ':' }, ...heredocCuts(node)];
}

/** A heredoc's body lies after its command, and would be run as commands if it were left behind. */
function heredocCuts(root: SyntaxNode): Edit[] {
  const cuts: Edit[] = [];
  eachNode(root, (node) => {
    if (node.type === 'HereDoc') cuts.push({ pos: node.body.pos, end: node.closing?.end ?? node.body.end, text: '' });
  });
  return cuts;
}
