import type { CompoundList, Script, SyntaxNode } from 'unbash';
import { eachNode } from '../../../../skills/commands/syntax.ts';
import type { Obstacle } from './context.ts';
import type { Edit } from './edits.ts';
import { namesDefined } from './variables.ts';

/** Why a node, taken whole, can't run. */
export type FindObstacle = (node: SyntaxNode) => Obstacle | undefined;

/** `lost` is a piece of the command that this takes out, with what is to blame. */
export interface Cut extends Edit {
  lost?: { node: SyntaxNode; obstacle: Obstacle }[];
}

/** The cuts that leave only what a shell would reach whatever the rest did. Undefined if that is nothing. */
type Pruned = Cut[] | undefined;

/**
 * Cuts out the parts that can't run, with all that depends on them. Letting them fail instead would be wrong:
 * `missing-tool || git reset --hard` would reset only because of this machine.
 */
export function prune(node: SyntaxNode, find: FindObstacle): Pruned {
  const obstacle = find(node);
  if (!obstacle) return [];
  switch (node.type) {
    case 'Script':
    case 'CompoundList':
      return pruneList(node, find, obstacle);
    case 'Statement':
      return prune(node.command, find);
    case 'AndOr':
    case 'Pipeline':
      return pruneChain(node.commands, find, obstacle);
    case 'Subshell':
    case 'BraceGroup':
      return prune(node.body, find);
    case 'For':
      return node.wordlist?.some(find) ? undefined : prune(node.body, find);
    case 'If': {
      if ([node.clause, ...node.elif.map((branch) => branch.clause)].some(find)) return undefined;
      const bodies = [node.then, ...node.elif.map((branch) => branch.then), ...(node.else ? [node.else] : [])];
      const pruned = bodies.map((body) => prune(body, find));
      if (!pruned.some(Boolean)) return undefined;
      return bodies.flatMap((body, index) => pruned[index] ?? blank(body, find(body) ?? obstacle));
    }
    default:
      return undefined;
  }
}

function pruneChain(parts: readonly SyntaxNode[], find: FindObstacle, first: Obstacle): Pruned {
  const index = parts.findIndex(find);
  const stuck = parts[index];
  const within = stuck && prune(stuck, find);
  const kept = within ? index + 1 : index;
  const [lastKept, last] = [parts[kept - 1], parts.at(-1)];
  if (!lastKept || !last) return undefined;
  const lost = parts.slice(kept).map((node) => ({ node, obstacle: find(node) ?? first }));
  const cut = { pos: lastKept.end, end: last.end, text: '', lost };
  return [...(within ?? []), cut, ...parts.slice(kept).flatMap(cutHeredocs)];
}

function pruneList(list: Script | CompoundList, find: FindObstacle, first: Obstacle): Pruned {
  const cuts: Cut[] = [];
  let anyRuns = false;
  let steering: Obstacle | undefined;
  for (const statement of list.commands) {
    const pruned: Pruned = steering ? undefined : prune(statement, find);
    cuts.push(...(pruned ?? blank(statement.command, find(statement) ?? steering ?? first)));
    anyRuns ||= pruned !== undefined;
    if (steersTheRest(statement)) steering ??= find(statement);
  }
  return anyRuns ? cuts : undefined;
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

function blank(node: SyntaxNode, obstacle: Obstacle): Cut[] {
  if (node.type === 'CompoundList') return node.commands.flatMap((statement) => blank(statement.command, obstacle));
  return [{ pos: node.pos, end: node.end, text: ':', lost: [{ node, obstacle }] }, ...cutHeredocs(node)];
}

/** A heredoc's body lies after its command, and would be run as commands if it were left behind. */
function cutHeredocs(root: SyntaxNode): Cut[] {
  const cuts: Cut[] = [];
  eachNode(root, (node) => {
    if (node.type === 'HereDoc') cuts.push({ pos: node.body.pos, end: node.closing?.end ?? node.body.end, text: '' });
  });
  return cuts;
}
