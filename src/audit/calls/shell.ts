import { type Command, forEachChild, parse, type Redirect, type SyntaxNode } from 'unbash';
import { wordSet } from '../../skills/commands/programs.ts';
import type { Disposition } from '../judge/facts.ts';
import { classifyGh } from './gh.ts';
import { combineClasses } from './ruling.ts';

/** No argument makes one of these change anything. */
const LOOKERS = wordSet(`cat head tail nl wc ls pwd cd echo printf true false : test [ stat which type basename dirname
  realpath readlink grep egrep fgrep cut tr diff cmp du df whoami id uname sha256sum shasum md5sum sleep jq`);

const INTERPRETER = /^((ba|da|z)?sh|node|deno|python[\d.]*|ruby|perl|php)$/;

const GIT_LOOKS = wordSet('status log diff show rev-parse ls-files ls-tree blame grep describe shortlog cat-file');
const GIT_WORKS =
  wordSet(`add am apply checkout cherry-pick clean clone commit fetch init merge mv pull push rebase reset
  restore revert rm stash switch`);
const GIT_LISTS = /^(branch|remote|tag)( (-a|-r|-v|-vv|--all|--list|--show-current))*$|^(stash|worktree) list$/;

/** Programs that only look, unless one of these arguments is given. */
const UNLESS = new Map([
  ['find', /^-(delete|exec|ok|fprint|fls)/],
  ['rg', /^--(pre|hostname-bin)/],
  ['sort', /^(-[a-zA-Z]*o|--o|--co)/],
  ['tree', /^-[a-zA-Z]*[oR]/],
]);

/** The parser's time grows steeply with nested substitutions. */
const MAX_SUBSTITUTIONS = 24;

/** The home folder, and braces that the shell leaves alone, as in `repos/{owner}`. */
const HARMLESS = /^"?\$HOME\/|\{\w+\}/g;

const SHELL = /^((\/usr)?\/bin\/)?(ba|da|z)?sh$/;

/** The script, if these words only hand one to a shell. */
export function findScript([program = '', flag = '', script]: readonly string[]): string | undefined {
  return SHELL.test(program) && /^-l?c$/.test(flag) ? script : undefined;
}

function classifyCommand({ name, args }: Command): Disposition {
  if (!name) return 'incidental';
  if (/[$`]/.test(name.text)) return 'unresolved';
  const values = args.map((arg) => (arg.type === 'Word' ? arg.value : arg.text));
  const exact = args.every(({ text }) => /^'[^']*'$/.test(text) || !/[$`{]/.test(text.replace(HARMLESS, '')));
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

/** Undefined for a script that is too involved to parse. */
function listNodes(script: string): SyntaxNode[] | undefined {
  if (script.split(/[$<>][({]/, MAX_SUBSTITUTIONS + 2).length > MAX_SUBSTITUTIONS + 1) return undefined;
  const nodes: SyntaxNode[] = [];
  const visit = (node: SyntaxNode): void => {
    nodes.push(node);
    forEachChild(node, visit);
  };
  try {
    visit(parse(script));
  } catch (error) {
    // Nesting deep enough to exhaust the stack.
    if (!(error instanceof RangeError)) throw error;
    return undefined;
  }
  return nodes;
}

export function classifyShell(script: string): Disposition {
  return combineClasses(listNodes(script)?.map(classifyNode) ?? ['unresolved']);
}

/** The first program that no rule fits, with the subcommand of `git` or `gh`. */
export function nameUnresolvedProgram(script: string): string | undefined {
  const node = listNodes(script)?.find((each) => each.type === 'Command' && classifyCommand(each) === 'unresolved');
  if (node?.type !== 'Command') return undefined;
  const words = [node.name?.value ?? '', ...node.args.map((arg) => (arg.type === 'Word' ? arg.value : arg.text))];
  const inner = findScript(words);
  if (inner !== undefined) return nameUnresolvedProgram(inner);
  return /^(?:(?:gh|git) [a-z][a-z-]{0,30}|[\w.+-]{1,32})(?= |$)/.exec(words.slice(0, 2).join(' '))?.[0];
}

const WORKERS =
  wordSet(`rm mv cp mkdir rmdir touch ln chmod chown tee dd truncate install patch apply_patch tar unzip kill
  make cmake npm npx pnpm yarn bun pip pip3 uv poetry pytest tox cargo go mvn gradle dotnet tsc vitest jest eslint
  prettier ruff gcc clang rustc docker kubectl terraform rsync scp ssh`);

function classifyGit(args: readonly string[]): Disposition {
  if (args[0] === '-C') return classifyGit(args.slice(2));
  if (args[0] === '--no-pager') return classifyGit(args.slice(1));
  if (GIT_LISTS.test(args.join(' '))) return 'incidental';
  if (GIT_WORKS.has(args[0] ?? '')) return 'governed';
  const writes = args.some((arg) => /^(--(ou|op|ext)|-[a-zA-Z]*O)/.test(arg));
  return GIT_LOOKS.has(args[0] ?? '') && !writes ? 'incidental' : 'unresolved';
}

function classifySed(args: readonly string[]): Disposition {
  if (args.some((arg) => /^(-[nEr]*i|--in-place)/.test(arg))) return 'governed';
  const [script = '', ...files] = args.filter((arg) => arg !== '-n');
  return /^[\d,$pq; ]*$/.test(script) && !files.some((file) => file.startsWith('-')) ? 'incidental' : 'unresolved';
}

/** `exact` says that the shell expands none of the arguments into something else. */
function classifyProgram(path: string, args: readonly string[], exact: boolean): Disposition {
  const name = path.replace(/^(\/usr|\/usr\/local|\/opt\/homebrew)?\/bin\//, '');
  if (LOOKERS.has(name)) return 'incidental';
  if (WORKERS.has(name) || name.includes('/')) return 'governed';
  // Code given inline may only print a file.
  if (INTERPRETER.test(name)) return /^([^-]|-m$|--test$)/.test(args[0] ?? '') ? 'governed' : 'unresolved';
  if (name === 'gh') return classifyGh(args, exact);
  if (name === 'find' && args.includes('-delete')) return 'governed';
  const danger = UNLESS.get(name);
  const plain = danger && !args.some((arg) => danger.test(arg)) ? 'incidental' : 'unresolved';
  const found = name === 'git' ? classifyGit(args) : name === 'sed' ? classifySed(args) : plain;
  return found === 'incidental' && !exact ? 'unresolved' : found;
}
