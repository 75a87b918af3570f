import type { Command, SyntaxNode } from 'unbash';
import { hasArgument, isListed, listWrapped, nameProgram, skipVerbs } from '../commands/risk-match.ts';
import { eachNode, maskPlaceholders, parseWhole } from '../commands/syntax.ts';
import type { Pattern } from './form.ts';
import type { Statement } from './rule.ts';

export interface Word {
  pos: number;
  end: number;
  /** As written, and without its quotes. */
  text: string;
  value: string;
}

export interface SimpleCommand {
  statement: Statement;
  node: Command;
  /** From the outermost in. */
  ancestors: SyntaxNode[];
  words: Word[];
}

export type Values = Record<string, string | undefined>;

export interface Match extends SimpleCommand {
  /** The program or verb, and the words after it. */
  head: Word | undefined;
  args: Word[];
  valued: string;
  values: Values;
}

/** In the order of the text. None if the statement isn't shell. */
export function listSimpleCommands(statement: Statement): SimpleCommand[] {
  const tree = parseWhole(maskPlaceholders(statement.text));
  const found: SimpleCommand[] = [];
  if (!tree) return found;
  eachNode(tree, (node, ancestors) => {
    if (node.type !== 'Command') return;
    const words = [...(node.name ? [node.name] : []), ...node.args].map((word): Word => {
      const text = statement.text.slice(word.pos, word.end);
      const value = word.type === 'Word' && word.text === text ? word.value : text;
      return { pos: word.pos, end: word.end, text, value };
    });
    found.push({ statement, node, ancestors: [...ancestors], words });
  });
  return found;
}

export function matchPattern(command: SimpleCommand, pattern: Pattern): Match | undefined {
  const values = command.words.map(({ value }) => value);
  const starts = [values, ...listWrapped(values)].map(({ length }) => values.length - length);
  return starts.map((start) => matchFrom(command, start, pattern)).find(Boolean);
}

function matchFrom(command: SimpleCommand, start: number, pattern: Pattern): Match | undefined {
  const { programs, verbs, valued = '' } = pattern;
  const [program, ...rest] = command.words.slice(start);
  if (!isListed(nameProgram(program?.value), programs)) return undefined;
  const plain = rest.map(({ value }) => value);
  const end = skipVerbs(plain, verbs);
  if (end === undefined) return undefined;
  const args = rest.slice(end);
  const own = plain.filter((_, at) => !isValue(rest, at, valued));
  if (pattern.with && !hasArgument(own, pattern.with)) return undefined;
  if (pattern.unless && hasArgument(own, pattern.unless)) return undefined;
  const operands = listOperands(args, valued).map(({ text }) => text);
  const { statement, node } = command;
  const found = [
    (pattern.operands ?? /^/).exec(operands.join(' ')),
    (pattern.says ?? /^/).exec(statement.text.slice(node.pos, node.end)),
    (pattern.followedBy ?? /^/).exec(statement.text.slice(node.end)),
  ];
  if (found.includes(null)) return undefined;
  const firstVerbs = (verbs ?? '').split(', ').map((verb) => verb.split(' ')[0]);
  const verbAt = verbs ? plain.findIndex((word) => isListed(word, firstVerbs.join(' '))) : 0;
  const values: Values = {
    program: [program, ...rest.slice(0, Math.max(verbAt, 0))].map((word) => word?.text).join(' '),
    operands: operands.join(' ') || undefined,
    last: operands.at(-1),
    ...Object.assign({}, ...found.map((each) => each?.groups)),
  };
  return { ...command, head: rest[end - 1] ?? program, args, valued, values };
}

/** Whether a word belongs to the flag before it, as the message does after `-m` or `-am`. */
export function isValue(words: readonly Word[], at: number, valued: string): boolean {
  const flag = words[at - 1]?.value ?? '';
  if (!flag.startsWith('-')) return false;
  return isListed(/^-[A-Za-z]+$/.test(flag) ? `-${flag.at(-1)}` : flag, valued);
}

function listOperands(args: readonly Word[], valued: string): Word[] {
  const dashes = args.findIndex(({ value }) => value === '--');
  return args.filter(
    ({ value }, at) => (dashes >= 0 && at > dashes) || !(/^-./.test(value) || isValue(args, at, valued)),
  );
}
