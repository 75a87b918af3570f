import type { Nodes } from 'mdast';
import { isRiskRemark, MAY_ASK, REASSURANCE } from './cues.ts';
import { mayHoldCommands } from './fence.ts';
import { readPassage } from './passage.ts';
import { looksLikeCommand } from './programs.ts';
import { flatten, type Names } from './prose.ts';

/** Whether a block may hold a command, a link to some or a request for consent. Most don't, and need no reading. */
export function isRelevant(node: Nodes, names: Names): boolean {
  if (node.type === 'code') return mayHoldCommands(node);
  if (node.type === 'text') return node.value.endsWith('!') || MAY_ASK.test(node.value);
  if (node.type === 'inlineCode') return /[\s.]/.test(node.value) || looksLikeCommand(node.value);
  if (node.type === 'link' && names.linked(node.url)) return true;
  return 'children' in node && node.children.some((child) => isRelevant(child, names));
}

/** Whether a block is only a statement of care. Its neighbours are read as if it weren't there. */
export function isOnlyCare(node: Nodes, names: Names): boolean {
  if (node.type === 'blockquote') return node.children.every((child) => isOnlyCare(child, names));
  if (node.type !== 'paragraph') return false;
  const { text, overrides } = flatten(node, names);
  const lower = text.toLowerCase().replace(/n['’]t\b/g, ' not');
  const suspect = REASSURANCE.test(lower) || isRiskRemark(lower);
  return suspect && overrides.size === 0 && readPassage(text, 'plain').aside;
}
