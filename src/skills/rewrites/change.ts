import { isListed } from '../commands/risk-match.ts';
import { maskPlaceholders, parseWhole } from '../commands/syntax.ts';
import { applySplices, type Splice } from './edits/lines.ts';
import type { Change } from './form.ts';
import { isValue, type Match, type Values, type Word } from './match.ts';

const SLOT = /\{\{([\w|]+)\}\}/g;

/** Nothing if a value is missing. */
export function fillTemplate(template: string, values: Values): string | undefined {
  let isWhole = true;
  const filled = template.replace(SLOT, (_, names: string) => {
    const value = names
      .split('|')
      .map((name) => values[name])
      .find((each) => each !== undefined);
    isWhole &&= value !== undefined;
    return value ?? '';
  });
  return isWhole ? filled : undefined;
}

/** What a change does to a command's statement, or nothing if it can't be made there. */
export function planChange(match: Match, change: Change, values: Values): Splice[] | undefined {
  const own = planCommand(match, change, values);
  const [above, below] = [change.above, change.below].map((line) => fillTemplate(line ?? '', values));
  if (!own || above === undefined || below === undefined) return undefined;
  const { ancestors, node, statement } = match;
  // A substitution's commands belong to the statement around them.
  const outer = ancestors.findIndex(({ type }) => type === 'Command');
  const { pos, end } =
    ancestors.slice(0, outer < 0 ? undefined : outer).findLast(({ type }) => type === 'Statement') ?? node;
  const indent = findIndent(statement.text, pos);
  return [
    ...own,
    ...(above ? [{ start: pos, end: pos, text: `${above}\n${indent}` }] : []),
    ...(below ? [{ start: end, end, text: `\n${indent}${below}` }] : []),
  ];
}

const findIndent = (text: string, pos: number): string =>
  /[ \t]*/.exec(text.slice(text.lastIndexOf('\n', pos) + 1))?.[0] ?? '';

function planCommand(match: Match, change: Change, values: Values): Splice[] | undefined {
  const { drop, swap = {}, add, append, replace, to, check } = change;
  const templates = [...Object.values(swap), add, append, replace?.[1], to, check?.that, check?.otherwise];
  if (templates.some((each) => fillTemplate(each ?? '', { ...values, command: '' }) === undefined)) return undefined;
  if (to === '') return planRemoval(match);
  const { node, statement, head, args } = match;
  const indent = findIndent(statement.text, node.pos);
  const fill = (template: string, more: Values = {}): string =>
    fillTemplate(template.replaceAll('\n', `\n${indent}`), { ...values, ...more }) ?? '';
  const insertAfter = (word: Word | undefined, text = ''): Splice[] =>
    word && text ? [{ start: word.end, end: word.end, text: ` ${fill(text)}` }] : [];
  const exchanges = [...Object.entries(swap), ...(drop ? [[drop, ''] as const] : [])];
  const splices = [
    ...insertAfter(head, add),
    ...insertAfter(args.at(-1) ?? head, append),
    ...args.flatMap((word, at): Splice[] => {
      const text = isValue(args, at, match.valued) ? undefined : exchangeWord(word, exchanges, fill);
      if (text === undefined) return [];
      // A dropped word takes the space before it along.
      const pos = text ? word.pos : statement.text.slice(0, word.pos).replace(/(?:\s|\\\n)+$/, '').length;
      return [{ start: pos, end: word.end, text }];
    }),
  ];
  const old = statement.text.slice(node.pos, node.end);
  let text = applySplices(statement.text.slice(0, node.end), splices)?.slice(node.pos);
  if (text === undefined) return undefined;
  if (replace) text = text.replace(replace[0], fill(replace[1], escapeDollars(values)));
  if (to) text = fill(to, { command: text });
  if (check && statement.place === 'script' && startsLine(match)) {
    const stop = `{ echo "${fill(check.otherwise)}" >&2; exit 1; }`;
    const pos = match.ancestors.findLast(({ type }) => type === 'Statement')?.pos ?? node.pos;
    const before = `${fill(check.that)} ||\n${indent}  ${stop}\n${indent}`;
    return [{ start: pos, end: node.end, text: before + groupIfNeeded(match, text) }];
  }
  if (check) text = `${fill(check.that)} && ${text}`;
  return text === old ? [] : [{ start: node.pos, end: node.end, text: groupIfNeeded(match, text) }];
}

const escapeDollars = (values: Values): Values =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, value?.replaceAll('$', '$$$$')]));

/** The new text of a word, if it changes. */
function exchangeWord(
  { value, text }: Word,
  exchanges: readonly (readonly [string, string])[],
  fill: (template: string) => string,
): string | undefined {
  const exchange = (word: string): string | undefined => exchanges.find(([list]) => isListed(word, list))?.[1];
  const whole = exchange(value);
  if (whole !== undefined) return fill(whole);
  const flags = /^-[A-Za-z]{2,5}$/.test(text) ? [...value.slice(1)].map((letter) => `-${letter}`) : [];
  if (flags.every((flag) => exchange(flag) === undefined)) return undefined;
  const now = flags.map((flag) => fill(exchange(flag) ?? flag)).filter(Boolean);
  const letters = now.flatMap((flag) => (/^-\w$/.test(flag) ? flag.slice(1) : [])).join('');
  return [...now.filter((flag) => !/^-\w$/.test(flag)), ...(letters ? [`-${letters}`] : [])].join(' ');
}

/** Whether a line may go before it: it is first on its own, and no test of an `if` or loop. */
function startsLine({ node, ancestors, statement }: Match): boolean {
  const isTest = ancestors.some((each, at) => 'clause' in each && each.clause === ancestors[at + 1]);
  const own = ancestors.findLast(({ type }) => type === 'Statement');
  return !isTest && own?.pos === node.pos && /(?:^|\n)[ \t]*$/.test(statement.text.slice(0, node.pos));
}

/** Braces keep several commands together where one stood in a pipeline or a chain. */
function groupIfNeeded({ node, ancestors }: Match, text: string): string {
  const parent = ancestors.at(-1);
  const [first, ...more] = parseWhole(maskPlaceholders(text))?.commands ?? [];
  if (!first || parent?.type === 'Statement') return text;
  if (more.length === 0) {
    const { command } = first;
    if (command.type !== 'AndOr') return text;
    const at = parent?.type === 'AndOr' ? parent.commands.indexOf(node) : -1;
    const isAnd = command.operators.every((operator) => operator === '&&');
    if (at === 0 || (isAnd && parent?.type === 'AndOr' && parent.operators[at - 1] === '&&')) return text;
  }
  return `{ ${text}; }`;
}

function planRemoval({ node, ancestors, statement }: Match): Splice[] | undefined {
  const [parent, list] = [ancestors.at(-1), ancestors.at(-2)];
  const cutFrom = (items: readonly SyntaxSpan[], item: SyntaxSpan): Splice[] => {
    const [before, after] = [items[items.indexOf(item) - 1], items[items.indexOf(item) + 1]];
    return [
      before ? { start: before.end, end: item.end, text: '' } : { start: item.pos, end: after?.pos ?? 0, text: '' },
    ];
  };
  if (parent?.type === 'AndOr' && parent.operators.every((each) => each === '&&')) {
    return cutFrom(parent.commands, node);
  }
  // `|| true` goes with the command whose failure it hides.
  const isExcused =
    parent?.type === 'AndOr' && /^\s*\|\|\s*(?:true|:)$/.test(statement.text.slice(node.end, parent.end));
  const [own, all] = isExcused && parent.pos === node.pos ? [list, ancestors.at(-3)] : [parent, list];
  if (own?.type !== 'Statement' || (all?.type !== 'Script' && all?.type !== 'CompoundList')) return undefined;
  if (all.commands.length > 1) return cutFrom(all.commands, own);
  return all === ancestors[0] ? [{ start: 0, end: statement.text.length, text: '' }] : undefined;
}

type SyntaxSpan = Pick<Word, 'pos' | 'end'>;
