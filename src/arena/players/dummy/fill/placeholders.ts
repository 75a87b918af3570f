import type { SyntaxNode } from 'unbash';
import { ANGLE_PLACEHOLDER, eachNode, parseWhole } from '../../../../skills/commands/syntax.ts';
import type { FillContext } from './context.ts';
import { applyEdits, type Edit, type Machine, machineOf, written } from './edits.ts';
import { meaningOf, nameOf } from './meanings.ts';
import { findValue } from './values.ts';

const PLACEHOLDER = new RegExp(
  [
    `${ANGLE_PLACEHOLDER.source}(?:\\.\\.\\.(?!\\S))?`,
    /\{\{ ?[A-Za-z][\w -]{0,60}\}\}/.source,
    /(?<![$@^%\\])\{[A-Za-z][\w-]{0,60}(?: [\w-]{1,30}){0,5}\}(?![<>])/.source,
    /(?<=^|[\s"'/])\[(?:[A-Za-z]{3}|--?[a-z])[\w .-]{0,60}\](?=$|[\s"';&|)])/.source,
    /(?<=[\s"'=])(?:\.?\/)?path\/to\/[\w./-]+/.source,
    /(?<= )(?:\.\.\.|…)(?=$|\s)/.source,
  ].join('|'),
  'g',
);
/** Programs whose quoted arguments are text or code, where brackets mean themselves. */
const TAKES_TEXT = /^(?:echo|printf|grep|egrep|rg|sed|awk|jq|yq|perl|python3?|node|ruby|tr)$/;

export interface Unfilled {
  /** The plain word that stands in the script. */
  token: string;
  placeholder: string;
}

/** Fills the placeholders with an evident meaning. Gives nothing if the source is not shell. */
export function fillPlaceholders(
  source: string,
  context: FillContext,
): { script: string; unfilled: Unfilled[] } | undefined {
  const tree = parseWhole(source.replace(PLACEHOLDER, (found) => '_'.repeat(found.length)));
  if (!tree) return undefined;
  const nodes: SyntaxNode[][] = [];
  eachNode(tree, (node, ancestors) => nodes.push([...ancestors, node]));
  const edits: Edit[] = [];
  const unfilled: Unfilled[] = [];
  for (const { 0: placeholder, index: pos } of source.matchAll(PLACEHOLDER)) {
    const end = pos + placeholder.length;
    const path = nodes.findLast((each) => holds(each.at(-1), pos, end)) ?? [];
    // Outside every word and heredoc, it is in a comment.
    if (!path.some((node) => /^(?:Word|HereDocBody)$/.test(node.type))) continue;
    const machine = machineOf(path);
    const whole = machine.word?.value === '_'.repeat(placeholder.length);
    const name = nameOf(placeholder.replace(/(?<=path\/to\/.*)\.\w+$/, ''));
    const given = findValue(context.values, placeholder);
    const values = isText(placeholder, machine)
      ? undefined
      : given === undefined
        ? meaningOf(name, machine, whole, context)
        : [given];
    if (values && whole && machine.word)
      edits.push({ pos: machine.word.pos, end: machine.word.end, text: written(values, 'bare') });
    else if (values) edits.push({ pos, end, text: written(values, machine.quoting) });
    else if (machine.inMessage && machine.quoting === 'bare') edits.push({ pos, end, text: 'change' });
    else if (/^\[(?:-|options|flags|args)/.test(placeholder) && machine.quoting === 'bare')
      edits.push({ pos, end, text: '' });
    else if (!meansItself(placeholder, machine, context)) {
      const token = `__unfilled_${unfilled.length}__`;
      unfilled.push({ token, placeholder });
      edits.push({ pos, end, text: token });
    }
  }
  return { script: applyEdits(source, edits), unfilled };
}

function holds(node: SyntaxNode | undefined, pos: number, end: number): boolean {
  return node !== undefined && node.pos <= pos && end <= node.end;
}

function isText(placeholder: string, machine: Machine): boolean {
  if (/skill|base_?dir/i.test(placeholder)) return false;
  return machine.quoting.endsWith('heredoc') || (machine.quoting !== 'bare' && TAKES_TEXT.test(machine.words[0] ?? ''));
}

function meansItself(placeholder: string, machine: Machine, context: FillContext): boolean {
  if (isText(placeholder, machine) || machine.inMessage) return true;
  if (/^[.…]/.test(placeholder) && !placeholder.includes('/')) return machine.quoting !== 'bare';
  if (/^\[[a-z]{3}\]$/.test(placeholder)) return true;
  // The next pass finds the skill's own scripts behind any such prefix.
  return context.skillFiles.some((file) => placeholder.includes('skill') && placeholder.endsWith(`/${file.path}`));
}
