import type { Command, SyntaxNode } from 'unbash';
import { findRisk } from './risk.ts';
import { eachNode, maskPlaceholders, parseWhole } from './syntax.ts';

/** A name that a command gives to some shell text. */
type Definition = [name: string, body: string];

/** Most commands define nothing, and need no parsing. */
const MAY_DEFINE = /\(\)|\bfunction\b|\w=["']|<<|\b(?:echo|printf)\b.*>/s;

/**
 * All that is the skill's own to run, for `listRisks`: its files, and each script, function, alias or variable in which
 * its commands put something risky. A name that is no path ends in `()`.
 */
export function listOwnPrograms(paths: readonly string[], commands: readonly { text: string }[]): string[] {
  const own = [...paths];
  for (const { text } of commands) {
    const tree = MAY_DEFINE.test(text) ? parseWhole(maskPlaceholders(text)) : undefined;
    if (!tree) continue;
    eachNode(tree, (node) => {
      for (const [name, body] of listDefinitions(node, text)) if (findRisk(body, own)) own.push(name);
    });
  }
  return own;
}

function listDefinitions(node: SyntaxNode, text: string): Definition[] {
  if (node.type === 'Function') return [[`${node.name.value}()`, text.slice(node.body.pos, node.body.end)]];
  if (node.type !== 'Command') return [];
  const isAlias = node.name?.value === 'alias';
  const assigned = [...node.prefix, ...node.suffix].flatMap((part): Definition[] => {
    const [, name, , body] = /^([\w-]+)=(["'])([^$`].*)\2$/s.exec(text.slice(part.pos, part.end)) ?? [];
    if (name === undefined || body === undefined) return [];
    return (isAlias ? [name] : [`$${name}`, `\${${name}}`]).map((called) => [`${called}()`, body]);
  });
  return [...assigned, ...listWrittenFiles(node)];
}

function listWrittenFiles({ name, args, redirects }: Command): Definition[] {
  const words = args.map((arg) => (arg.type === 'Word' ? arg.value : arg.text));
  const printed = /^(?:echo|printf)$/.test(name?.value ?? '') ? words.join('\n').replaceAll('\\n', '\n') : '';
  const body = redirects.find((each) => each.type === 'HereDoc')?.body.text ?? printed;
  const files = redirects.flatMap((each) =>
    each.type === 'Redirect' && each.target && /^>[>|]?$/.test(each.operator) ? each.target.value : [],
  );
  return [...files, ...(name?.value === 'tee' ? words : [])].map((path) => [path.replace(/^\.?\//, ''), body]);
}
