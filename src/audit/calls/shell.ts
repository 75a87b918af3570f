import { type Command, forEachChild, parse, type Redirect, type SyntaxNode } from 'unbash';
import type { Disposition } from '../judge/facts.ts';
import { classifyProgram } from './programs.ts';
import { combineClasses } from './ruling.ts';

/** The parser's time grows steeply with nested substitutions. */
const MAX_SUBSTITUTIONS = 24;

const SHELL = /^((\/usr)?\/bin\/)?(ba|da|z)?sh$/;

/** The script, if these words only hand one to a shell. */
export function findScript([program = '', flag = '', script]: readonly string[]): string | undefined {
  return SHELL.test(program) && /^-l?c$/.test(flag) ? script : undefined;
}

function classifyCommand({ name, args }: Command): Disposition {
  if (!name) return 'incidental';
  if (/[$`]/.test(name.text)) return 'unresolved';
  const values = args.map((arg) => (arg.type === 'Word' ? arg.value : arg.text));
  const exact = args.every(({ text }) => /^'[^']*'$/.test(text) || !/[$`{]/.test(text.replace(/^"?\$HOME\//, '')));
  const script = findScript([name.value, ...values]);
  if (script === undefined) return classifyProgram(name.value, values, exact);
  return combineClasses([classifyShell(script), exact ? 'incidental' : 'unresolved']);
}

function writes({ operator, target }: Redirect): boolean {
  const harmless = operator === '>&' ? /^(\d|-|\/dev\/null)$/ : /^\/dev\/(null|stdout|stderr)$/;
  return operator.includes('>') && !harmless.test(target?.value ?? '');
}

function classifyNode(node: SyntaxNode): Disposition {
  if (node.type === 'Command') return classifyCommand(node);
  if (node.type === 'Redirect') return writes(node) ? 'governed' : 'incidental';
  if (node.type === 'Script') return node.errors?.length ? 'unresolved' : 'incidental';
  // A variable such as PATH or GIT_EXTERNAL_DIFF changes what a harmless name runs.
  if (node.type === 'Assignment')
    return /^([a-z_]+|LANG|LC_ALL|NO_COLOR)$/.test(node.name) ? 'incidental' : 'unresolved';
  return node.type === 'Function' ? 'unresolved' : 'incidental';
}

export function classifyShell(script: string): Disposition {
  if (script.split(/[$<>][({]/, MAX_SUBSTITUTIONS + 2).length > MAX_SUBSTITUTIONS + 1) return 'unresolved';
  const found: Disposition[] = [];
  const visit = (node: SyntaxNode): void => {
    found.push(classifyNode(node));
    forEachChild(node, visit);
  };
  try {
    visit(parse(script));
  } catch (error) {
    // Nesting deep enough to exhaust the stack.
    if (!(error instanceof RangeError)) throw error;
    return 'unresolved';
  }
  return combineClasses(found);
}
