import { type AnyNode, parse } from 'acorn';
import { isTable } from '../../agents/json.ts';
import { wordSet } from '../../skills/commands/programs.ts';

export interface ToolUse {
  tool: string;
  input: unknown;
}

/** Ways to reach a tool without naming it. */
const INDIRECT = wordSet('tools globalThis global self eval Function Reflect constructor require');

/** Stands for a value that only running the script would tell. */
const UNKNOWN = Symbol('unknown');

function readLiteral(node: AnyNode | null | undefined): unknown {
  if (node?.type === 'Literal') return node.value;
  if (node?.type === 'TemplateLiteral' && node.expressions.length === 0) return node.quasis[0]?.value.cooked;
  if (node?.type === 'ArrayExpression') return node.elements.map(readLiteral);
  if (node?.type !== 'ObjectExpression') return UNKNOWN;
  const entries: [unknown, unknown][] = [];
  for (const each of node.properties) {
    if (each.type !== 'Property' || each.computed) return UNKNOWN;
    entries.push([each.key.type === 'Identifier' ? each.key.name : readLiteral(each.key), readLiteral(each.value)]);
  }
  return Object.fromEntries(entries);
}

function readToolName(callee: AnyNode): string | undefined {
  if (callee.type !== 'MemberExpression' || callee.computed || callee.property.type !== 'Identifier') return undefined;
  return callee.object.type === 'Identifier' && callee.object.name === 'tools' ? callee.property.name : undefined;
}

function isIndirect(node: AnyNode): boolean {
  if (node.type === 'Identifier') return INDIRECT.has(node.name);
  if (node.type === 'CallExpression') return node.callee.type === 'MemberExpression' && node.callee.computed;
  return node.type === 'ThisExpression' || node.type === 'ImportExpression' || node.type === 'ImportDeclaration';
}

/** The tools that a code-mode script calls. A use that can't be made out has an empty name. */
export function findToolUses(script: string): ToolUse[] {
  const uses: ToolUse[] = [];
  const unclear = { tool: '', input: undefined };
  const visit = (value: unknown): void => {
    if (Array.isArray(value)) value.forEach(visit);
    if (!isTable(value)) return;
    const node = value as unknown as AnyNode;
    const tool = node.type === 'CallExpression' ? readToolName(node.callee) : undefined;
    if (tool && node.type === 'CallExpression') uses.push({ tool, input: readLiteral(node.arguments[0]) });
    else if (isIndirect(node)) uses.push(unclear);
    visit(tool ? value.arguments : Object.values(value));
  };
  try {
    visit(parse(script, { ecmaVersion: 'latest', sourceType: 'module', allowReturnOutsideFunction: true }));
  } catch {
    return [unclear];
  }
  return uses;
}
