import { type AnyNode, parse } from 'acorn';
import { isTable, parseObject } from '../../agents/json.ts';
import { wordSet } from '../../skills/commands/programs.ts';
import { quoteAll } from '../../system/shell.ts';
import type { Disposition } from '../judge/facts.ts';
import { type Fields, fieldsOf, sanitiseName } from '../read/items.ts';
import { combineClasses } from './ruling.ts';
import { classifyShell, findScript, nameUnresolvedProgram } from './shell.ts';

export interface ToolUse {
  tool: string;
  input: unknown;
}

/** Ways to reach a tool without naming it. */
const INDIRECT = wordSet('tools globalThis global self eval Function Reflect constructor require');

/** Stands for a value that only running the script would tell. */
const UNKNOWN = Symbol('unknown');

const SHELLS = wordSet('exec_command shell shell_command container.exec Bash');

const LOOKERS = wordSet(`read_file list_dir grep_files view_image update_plan wait tool_search list_agent_models
  request_user_input Read Glob Grep LS Skill ToolSearch WebSearch WebFetch TodoWrite TodoRead TaskCreate TaskUpdate
  TaskList TaskGet TaskOutput BashOutput AskUserQuestion EnterPlanMode ExitPlanMode exit_plan_mode NotebookRead`);

const WORKERS = wordSet(
  'apply_patch spawn_agent collaboration.spawn_agent Edit MultiEdit Write NotebookEdit Task Agent',
);

const parseArguments = (input: unknown): unknown => (typeof input === 'string' ? parseObject(input) : input);

/** A code-mode call stands for the calls in its script. */
export function listUses(call: ToolUse): ToolUse[] {
  return call.tool === 'exec' && typeof call.input === 'string' ? findToolUses(call.input) : [call];
}

export function readCommand({ tool, input }: ToolUse): string | undefined {
  if (!SHELLS.has(tool)) return undefined;
  const { cmd, command = cmd }: Fields = fieldsOf(parseArguments(input));
  if (cmd !== undefined && cmd !== command) return undefined;
  if (typeof command === 'string') return command;
  if (!Array.isArray(command) || !command.every((word) => typeof word === 'string')) return undefined;
  return findScript(command) ?? quoteAll(command);
}

/** Waiting for more output of a command. With characters, it types into one. */
export function isPoll({ tool, input }: ToolUse): boolean {
  const given = tool === 'write_stdin' && parseArguments(input);
  return isTable(given) && !given.chars;
}

function classifyUse(use: ToolUse): Disposition {
  if (WORKERS.has(use.tool)) return 'governed';
  if (LOOKERS.has(use.tool) || isPoll(use)) return 'incidental';
  const command = readCommand(use);
  return command === undefined ? 'unresolved' : classifyShell(command);
}

/** Changing or running something is task work, and only looking is incidental. No rule guesses. */
export const classify = (call: ToolUse): Disposition => combineClasses(listUses(call).map(classifyUse));

/** What makes a call unresolved: a program or a tool, and none of its arguments. */
export function nameUnresolved(call: ToolUse): string {
  const use = listUses(call).find((each) => classifyUse(each) === 'unresolved') ?? call;
  return nameUnresolvedProgram(readCommand(use) ?? '') ?? sanitiseName(use.tool || call.tool);
}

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
function findToolUses(script: string): ToolUse[] {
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
