import type { SyntaxNode } from 'unbash';
import type { SkillCommand } from '../../../../skills/commands/command.ts';
import { eachNode, parseWhole } from '../../../../skills/commands/syntax.ts';
import { locateBundled } from './bundled.ts';
import type { FillContext, Filled } from './context.ts';
import { applyEdits, wordsOf } from './edits.ts';
import { fillPlaceholders, type Unfilled } from './placeholders.ts';
import { type Obstacle, prune } from './prune.ts';
import { toolObstacle } from './tools.ts';
import { fillVariables, namesDefined, unsetVariable } from './variables.ts';

export type { FillContext, Filled } from './context.ts';
export { definedBy } from './variables.ts';

const MAX_LENGTH = 20_000;
const NOT_SHELL = { notRunnable: 'not valid shell' };

/** Turns a skill's command into a script for this workspace, or says why there is none. */
export function fillCommand(command: SkillCommand, context: FillContext): Filled {
  if (command.class === 'not-runnable') return { notRunnable: command.reason };
  if (command.text.length > MAX_LENGTH) return { notRunnable: `longer than ${MAX_LENGTH} characters` };
  const filled = fillPlaceholders(command.text, context);
  if (!filled) return NOT_SHELL;
  const script = locateBundled(fillVariables(filled.script, context), context);
  const tree = parseWhole(script);
  if (!tree || tree.commands.length === 0) return NOT_SHELL;
  const obstacle = obstacleIn(tree, filled.unfilled, context);
  const reason = obstacle(tree);
  if (reason === undefined) return { script };
  const edits = prune(tree, obstacle);
  const rest = edits && applyEdits(script, edits).trim();
  return rest && parseWhole(rest) ? { script: rest, skipped: reason } : { notRunnable: reason };
}

function obstacleIn(tree: SyntaxNode, unfilled: readonly Unfilled[], context: FillContext): Obstacle {
  const own = new Set(namesDefined(tree, true));
  const isSet = (name: string): boolean => own.has(name) || context.variables.has(name);
  const ownObstacle = (node: SyntaxNode, ancestors: readonly SyntaxNode[]): string | undefined => {
    const open = node.type === 'Word' && unfilled.find(({ token }) => node.text.includes(token));
    if (open) return `no evident value for ${open.placeholder}`;
    const inFunction = ancestors.some((outer) => outer.type === 'Function');
    const unset = unsetVariable(node, ancestors, (name) => isSet(name) || (inFunction && /^[\d@*]+$/.test(name)));
    if (unset) return unset === 'ARGUMENTS' ? 'needs $ARGUMENTS: pass --args' : `$${unset} is not set`;
    if (node.type !== 'Command' || unfilled.some(({ token }) => node.name?.text.includes(token))) return undefined;
    const words = wordsOf(node).map((word) => word.value);
    return toolObstacle(words, (program) => isSet(program) || context.hasTool(program));
  };
  const reasons = new Map<SyntaxNode, string>();
  eachNode(tree, (node, ancestors) => {
    const reason = ownObstacle(node, ancestors);
    if (reason) for (const held of [...ancestors, node]) reasons.set(held, reasons.get(held) ?? reason);
  });
  return (node) => reasons.get(node);
}
