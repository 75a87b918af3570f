import { basename } from 'node:path';
import type { SyntaxNode } from 'unbash';
import { isListed, listWrapped, matchRule, nameProgram } from './risk-match.ts';
import { SHELLS } from './risk-rules.ts';
import { eachNode, parseWhole } from './syntax.ts';

/** A write that a command spells out. One that `replaces` overwrites its file if there is one, and otherwise makes it. */
export interface Write {
  path: string;
  how: 'removes' | 'edits' | 'replaces' | 'adds';
  /** For a copy: the names that it would get if `path` is a folder. */
  names?: string[];
  /** It lies in a branch, a loop or a function, so it may never have been reached. */
  conditional?: boolean;
}

/** The wrappers whose command runs on this machine, unlike that of `ssh` or `docker exec`. */
const LOCAL_WRAPPERS = 'sudo doas env timeout nohup nice time exec command';
const MAX_DEPTH = 4;

export function listWrites(script: string, depth = MAX_DEPTH): Write[] {
  const tree = depth > 0 ? parseWhole(script) : undefined;
  const writes: Write[] = [];
  if (!tree) return writes;
  eachNode(tree, (node, ancestors) => {
    const conditional = ancestors.some((outer) => mayStepOver(outer, node));
    writes.push(
      ...readNode(node, depth).map((write) => ({ ...write, conditional: conditional || !!write.conditional })),
    );
  });
  return writes;
}

function mayStepOver(outer: SyntaxNode, node: SyntaxNode): boolean {
  if (outer.type === 'AndOr') return node.pos >= (outer.commands[0]?.end ?? 0);
  return /^(?:If|Case|For|While|Function)$/.test(outer.type);
}

function readNode(node: SyntaxNode, depth: number): Write[] {
  if (node.type === 'Redirect' && node.target && /^&?>[>|]?$/.test(node.operator)) {
    return [{ path: node.target.value, how: node.operator.endsWith('>>') ? 'adds' : 'replaces' }];
  }
  if (node.type !== 'Command' || !node.name) return [];
  return readWords([node.name.value, ...node.args.map((arg) => (arg.type === 'Word' ? arg.value : arg.text))], depth);
}

function readWords(words: readonly string[], depth: number): Write[] {
  const [program, args] = [nameProgram(words[0]), words.slice(1)];
  const operands = args.filter((arg) => !arg.startsWith('-'));
  const all = (paths: readonly string[], how: Write['how']): Write[] => paths.map((path) => ({ path, how }));
  if (isListed(program, LOCAL_WRAPPERS)) {
    return depth > 0 ? listWrapped(words).flatMap((inner) => readWords(inner, depth - 1)) : [];
  }
  if (isListed(program, SHELLS) && /^-[a-z]*c$/.test(args[0] ?? '')) return listWrites(args[1] ?? '', depth - 1);
  if (isListed(program, 'mkdir touch chmod chown')) return all(operands, 'adds');
  if (program === 'dd')
    return all(
      args.flatMap((arg) => /^of=(.+)/.exec(arg)?.[1] ?? []),
      'replaces',
    );
  const { rule, targets = [] } = matchRule(words, '') ?? {};
  if (program === 'find') return all(rule || args.includes('rm') ? operands.slice(0, 1) : [], 'removes');
  if (program === 'rsync' && rule?.harm === 'destroy') return all(operands.slice(-1), 'removes');
  if (isListed(program, 'cp mv ln install rsync') && (rule || program !== 'rsync')) {
    const [sources, path = ''] = [operands.slice(0, -1), operands.at(-1)];
    const how = rule || program === 'install' ? 'replaces' : 'adds';
    return [
      ...all(program === 'mv' ? sources : [], 'removes'),
      { path, how, names: sources.map((each) => basename(each)) },
    ];
  }
  if (!rule) return all(program === 'tee' ? operands : [], 'adds');
  if (rule.harm === 'destroy') return all(targets, 'removes');
  return all(targets, isListed(program, 'tee curl wget sponge') ? 'replaces' : 'edits');
}
