import { type Command, parse, type SyntaxNode } from 'unbash';
import { eachNode, maskPlaceholders } from '../../../../skills/commands/syntax.ts';
import { quote } from '../../../../system/shell.ts';
import type { FillContext } from './context.ts';
import { applyEdits, type Edit, machineOf, wordsOf, written } from './edits.ts';
import { folderMeaning, MESSAGE, nameOf } from './meanings.ts';
import { findValue } from './values.ts';

const NAME = /^[A-Za-z_]\w*$/;
const SET_BY_BASH =
  /^(?:[?$!#_0-]|PWD|OLDPWD|RANDOM|SECONDS|LINENO|IFS|E?UID|PPID|HOSTNAME|OSTYPE|REPLY|PIPESTATUS|OPTARG|OPTIND|BASH\w*)$/;

/** The variables and functions that a script defines for the commands after it. */
export function definedBy(script: string): string[] {
  return namesDefined(parse(maskPlaceholders(script)), false);
}

/** With `nested`, also those that last only for a subshell or a function. */
export function namesDefined(root: SyntaxNode, nested: boolean): string[] {
  const names = new Set<string>();
  eachNode(root, (node, ancestors) => {
    if (!nested && ancestors.some((outer) => /^(?:Subshell|CommandExpansion|Function)$/.test(outer.type))) return;
    if (node.type === 'Function' || node.type === 'For' || node.type === 'Select') names.add(node.name.value);
    if (node.type === 'Command') for (const name of assignedBy(node)) names.add(name);
    if (node.type === 'ParameterExpansion' && node.operation?.operator.endsWith('=')) names.add(node.parameter);
  });
  return [...names];
}

function assignedBy(command: Command): string[] {
  // Before a program's name, an assignment lasts for that program only.
  const parts = command.name ? command.suffix : command.prefix;
  const assigned = parts.flatMap((part) => (part.type === 'Assignment' ? [part.name] : []));
  const [program = '', ...words] = wordsOf(command).map((word) => word.value);
  const declares = /^(?:read|mapfile|readarray|local|declare)$/.test(program);
  return declares ? [...assigned, ...words.filter((word) => NAME.test(word))] : assigned;
}

function expandedName(node: SyntaxNode): string | undefined {
  if (node.type === 'SimpleExpansion') return node.text.slice(1);
  return node.type === 'ParameterExpansion' ? node.parameter : undefined;
}

/** Fills the variables that an agent's host provides: the arguments, the skill's folder and the project's. */
export function fillVariables(script: string, context: FillContext): string {
  const tree = parse(script);
  const own = new Set(namesDefined(tree, true));
  const edits: Edit[] = [];
  const assignments = new Set<string>();
  eachNode(tree, (node, ancestors) => {
    const name = expandedName(node);
    if (name === undefined || own.has(name) || context.variables.has(name)) return;
    const machine = machineOf(ancestors);
    const plain = node.type !== 'ParameterExpansion' || !(node.operation || node.prefix || node.index);
    const folder = /SKILL|^CLAUDE_PROJECT_DIR$|^baseDir$/.test(name) ? folderMeaning(nameOf(name), context) : undefined;
    const given = findValue(context.values, name) ?? (name === 'ARGUMENTS' ? context.args : folder);
    const value = given ?? (machine.inMessage && plain && !SET_BY_BASH.test(name) ? MESSAGE : undefined);
    if (value === undefined) return;
    const split =
      name === 'ARGUMENTS' && machine.quoting === 'bare' && !machine.inMessage && machine.preceding.length > 0;
    const text = written(split ? argumentWords(value) : [value], machine.quoting);
    if (plain) edits.push({ pos: node.pos, end: node.end, text });
    else assignments.add(`${name}=${quote(value)}\n`);
  });
  return [...assignments, applyEdits(script, edits)].join('');
}

/** The user's quotes group words, but nothing in the arguments is run or expanded. */
function argumentWords(args: string): string[] {
  const words = args.match(/"[^"]*"|'[^']*'|\S+/g) ?? [];
  return words.map((word) => word.replace(/^(["'])(.*)\1$/s, '$2'));
}

/** The name of the unset variable that `node` expands, if its being empty would change what the command does. */
export function unsetVariable(
  node: SyntaxNode,
  ancestors: readonly SyntaxNode[],
  isSet: (name: string) => boolean,
): string | undefined {
  const name = expandedName(node);
  if (name === undefined || isSet(name) || SET_BY_BASH.test(name)) return undefined;
  if (node.type === 'ParameterExpansion' && /^:?[-=+]$/.test(node.operation?.operator ?? '')) return undefined;
  const command = ancestors.findLast((outer) => outer.type === 'Command');
  const onlyShown = /^(?:echo|printf)$/.test(command?.name?.value ?? '') && command?.redirects.length === 0;
  const used = ancestors.some((outer) => outer.type === 'Pipeline' || outer.type === 'CommandExpansion');
  return onlyShown && !used ? undefined : name;
}
