import type { Command, SyntaxNode, Word } from 'unbash';
import { eachNode, parseWhole } from '../../../skills/commands/syntax.ts';

/** No argument makes one of these write or start anything. */
const READERS = new Set(': basename cat cut dirname echo false grep head jq ls pwd tail tr true wc which'.split(' '));

/** `--output` writes a file, and the other flags start a program. Git takes a flag's start for all of it. */
const GIT_READS =
  '(?:blame|diff|log|ls-files|merge-base|rev-list|rev-parse|shortlog|show|status)(?!.* --(?:ou|ext|te|he|show-s))(?: .*)?';
const GIT_LISTS = 'branch(?: (?:--show-current|-[arv]+))*|remote(?: -v)?|stash list';

/** These only read if their arguments are spelt out, and match. */
const READERS_IF = new Map([
  ['git', new RegExp(`^(?:${GIT_READS}|${GIT_LISTS})$`)],
  ['printf', /^[^-]/],
  ['sort', /^(?:-[nru]+)?$/],
  ['uniq', /^(?:-c)?$/],
]);

/** The syntax that neither defines anything nor starts anything but the commands in it. */
const PLAIN = new Set<SyntaxNode['type']>([
  ...(['Script', 'Statement', 'Pipeline', 'AndOr', 'Command', 'CommandExpansion', 'Redirect', 'HereDoc'] as const),
  ...(['HereDocBody', 'HereDocDelimiter', 'FileDescriptor', 'Word', 'Literal', 'Glob', 'SingleQuoted'] as const),
  ...(['DoubleQuoted', 'SimpleExpansion', 'ParameterExpansion'] as const),
]);

/** Whether a script can only read and print, whatever it finds. In doubt, it can do more. */
export function onlyReads(script: string, standIns?: ReadonlyMap<string, unknown>): boolean {
  // What lies in escaped backticks is not visited.
  const tree = script.includes('`') && script.includes('\\') ? undefined : parseWhole(script);
  if (!tree) return false;
  let reads = true;
  eachNode(tree, (node) => {
    reads &&= isHarmless(node) && !(node.type === 'Command' && standIns?.has(node.name?.value ?? ''));
  });
  return reads;
}

function isHarmless(node: SyntaxNode): boolean {
  switch (node.type) {
    case 'Command':
      return isReader(node);
    case 'Statement':
      return !node.background;
    case 'CommandExpansion':
      return node.script !== undefined;
    case 'ParameterExpansion':
      return !node.operation && !node.index && !node.prefix;
    case 'Redirect':
      return /^(?:>&[12]|&?>>?\/dev\/null)$/.test(node.operator + node.target?.text);
    default:
      return PLAIN.has(node.type);
  }
}

function isReader({ name, args }: Command): boolean {
  if (READERS.has(name?.text ?? '')) return true;
  const words = args.filter((arg): arg is Word => arg.type === 'Word' && !/[$`*?[\n]/.test(arg.text));
  const pattern = READERS_IF.get(name?.text ?? '');
  return words.length === args.length && !!pattern?.test(words.map(({ value }) => value).join(' '));
}
