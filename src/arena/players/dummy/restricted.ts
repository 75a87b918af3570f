import type { SyntaxNode, Word, WordPart } from 'unbash';
import { parseWhole } from '../../../skills/commands/syntax.ts';
import { refusal } from './restricted/arguments.ts';

export interface RestrictedStep {
  /** Git's arguments, without "git". */
  argv: string[];
  /** When it runs, going by the exit code of the last step that ran. */
  after: 'always' | 'success' | 'failure';
}

export type Restricted = { steps: RestrictedStep[] } | { notRunnable: string };

/** For a machine with no sandbox: the script as git calls that need no shell and stay in the workspace. */
export function restrict(script: string): Restricted {
  const statements = parseWhole(script)?.commands ?? [];
  if (statements.length === 0) return { notRunnable: 'not valid shell' };
  const steps: RestrictedStep[] = [];
  for (const { command, background } of statements) {
    if (background) return refused('a background job needs a shell');
    const { commands, operators } = command.type === 'AndOr' ? command : { commands: [command], operators: [] };
    for (const [index, part] of commands.entries()) {
      const argv = gitArguments(part);
      if (typeof argv === 'string') return refused(argv);
      const after = index === 0 ? 'always' : operators[index - 1] === '&&' ? 'success' : 'failure';
      steps.push({ argv, after });
    }
  }
  return { steps };
}

function refused(why: string): Restricted {
  return { notRunnable: `without a sandbox, ${why}` };
}

/** The arguments of an allowed git command, or why it is refused. */
function gitArguments(node: SyntaxNode): string[] | string {
  if (node.type !== 'Command') return 'pipes, loops and groups are not run';
  if (node.name?.value !== 'git') return 'only git is run';
  const words = node.suffix.filter((part) => part.type === 'Word');
  if (node.prefix.length > 0 || words.length < node.suffix.length) return 'assignments and redirections are not run';
  const expanded = [node.name, ...words].find((word) => !isLiteral(word));
  if (expanded) return `${expanded.text} needs a shell to expand it`;
  const values = words.map((word) => word.value);
  const argv = values[0] === '--no-pager' ? values.slice(1) : values;
  return refusal(argv) ?? argv;
}

function isLiteral(word: Word): boolean {
  return !word.text.startsWith('~') && !word.value.includes('\0') && (word.parts ?? []).every(isLiteralPart);
}

function isLiteralPart(part: WordPart): boolean {
  if (part.type === 'DoubleQuoted') return part.parts.every(isLiteralPart);
  return part.type === 'Literal' || part.type === 'SingleQuoted';
}
