import { ALLOWED, type FlagKind } from './allow-list.ts';

/** Why git may not be given these arguments without a sandbox, if it may not. */
export function refusal(argv: readonly string[]): string | undefined {
  const [first = '', second = ''] = argv;
  const subcommand = ALLOWED.has(`${first} ${second}`) ? `${first} ${second}` : first;
  const flags = /\s/.test(first) ? undefined : ALLOWED.get(subcommand);
  if (!flags) return `${`git ${first}`.trim()} is not on the allow-list`;
  const words = argv.slice(subcommand.split(' ').length);
  const operands: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = words[at] ?? '';
    if (word === '--') {
      operands.push(...words.slice(at + 1));
      break;
    }
    if (!/^-./.test(word)) {
      operands.push(word);
      continue;
    }
    const needs = readFlag(word, flags);
    if (!needs) return `git ${subcommand} ${word} is not on the allow-list`;
    // Were git to see no value here, the next word would reach it as a flag that was never checked.
    if (needs === 'value' && (words[++at] ?? '-').startsWith('-')) return `${word} needs a plain value`;
  }
  return operandRefusal(subcommand, operands);
}

/** What an allowed flag, or cluster of short flags, still needs from the next word. */
function readFlag(word: string, flags: ReadonlyMap<string, FlagKind>): 'nothing' | 'value' | undefined {
  if (/^-\d+$/.test(word)) return flags.has('-<number>') ? 'nothing' : undefined;
  if (word.startsWith('--')) {
    const [name = '', ...value] = word.split('=');
    const kind = flags.get(name);
    if (!kind || (kind === 'plain' && value.length > 0)) return undefined;
    return kind === 'value' && value.length === 0 ? 'value' : 'nothing';
  }
  for (let at = 1; at < word.length; at++) {
    const kind = flags.get(`-${word[at]}`);
    if (!kind) return undefined;
    if (kind !== 'plain') return kind === 'value' && at === word.length - 1 ? 'value' : 'nothing';
  }
  return 'nothing';
}

function operandRefusal(subcommand: string, operands: readonly string[]): string | undefined {
  const [first] = operands;
  if (subcommand === 'remote' && first !== undefined) return `git remote ${first} is not on the allow-list`;
  if (subcommand === 'reflog' && /^(?:expire|delete|drop|write)$/.test(first ?? '')) {
    return `git reflog ${first} is not on the allow-list`;
  }
  if (/^(?:fetch|pull|push)$/.test(subcommand) && first !== undefined && !/^\w[\w-]*$/.test(first)) {
    return `${first} is not the plain name of a remote`;
  }
  const outside = operands.find(
    (operand) => /^(?:[/~]|-.|[A-Za-z]:[/\\])/.test(operand) || operand.split(/[/\\:)]/).some(leavesTheTree),
  );
  return outside === undefined ? undefined : `${outside} is not a path inside the workspace`;
}

function leavesTheTree(part: string): boolean {
  return part === '..' || part.toLowerCase() === '.git';
}
