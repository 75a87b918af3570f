import { findRisk } from '../../commands/risk.ts';
import type { Mend, Site } from '../rule.ts';
import { parseShell } from './shell.ts';

/** Two commands of which neither makes sense alone. */
const PAIRS: readonly (readonly [RegExp, RegExp])[] = [
  [/\bgit stash(?! (?:pop|apply|drop|clear|list|show))\b/, /\bgit stash (?:pop|apply|drop)\b/],
  [/\bgit worktree add\b/, /\bgit worktree remove\b/],
  [/\bgit (?:checkout|switch) (?!--? )/, /\bgit (?:checkout|switch) (?:-(?:\s|$)|"?\$)/],
  [/(?<!&)&$/, /\b(?:p?kill|killall)\b/],
];

/** It does nothing worth keeping once the step that it came with is gone. */
const PASSIVE = /^(?:cd|echo|printf|true|:)(?:\s|$)/;
const COPY = /^(?:sudo )?(?:cp|mv|rsync|tar)\s/;

/** The last resort: the statement without its one risky command. Nothing if that has a partner. */
export function planRemoval(site: Site): Mend | undefined {
  const { statement, hazard, before, after } = site;
  const tree = parseShell(statement.text)?.commands;
  const node = tree?.length === 1 ? tree[0]?.command : undefined;
  if (!node) return undefined;
  const nodes = node.type === 'AndOr' ? node.commands : [node];
  const parts = nodes.map(({ pos, end }) => statement.text.slice(pos, end));
  if (nodes.some(({ type }) => type !== 'Command' && type !== 'Pipeline')) return undefined;
  const named = parts.filter((part) => part === hazard.command);
  const [blamed, ...more] = named.length > 0 ? named : parts.filter((part) => findRisk(part));
  if (blamed === undefined || more.length > 0 || !isDispensable(blamed)) return undefined;
  const kept = parts.filter((part) => part !== blamed);
  const others = [...kept, ...[...before, ...after].map(({ text }) => text)];
  if (hasPartner(blamed, others)) return undefined;
  const isWhole =
    kept.every((part) => PASSIVE.test(part)) && !kept.some((part) => /^cd\b/.test(part) && after.length > 0);
  const isChain = node.type === 'AndOr' && !node.operators.includes('||') && !statement.text.includes('<<');
  if (!isWhole && !isChain) return undefined;
  return {
    rule: 'remove-step',
    kind: 'removal',
    reason: 'This takes the step out, so the skill no longer does it.',
    changes: [{ statement, to: isWhole ? '' : kept.join(' && ') }],
  };
}

/**
 * A step that writes or publishes is the skill's job, and a later line may need a variable.
 * A script or a function is mended where it does the harm.
 */
function isDispensable(command: string): boolean {
  const harm = findRisk(command)?.harm;
  const callsScript = /^(?:\w+=\S* )*(?:(?:ba|z)?sh|source|\.|python3?|node)\s|^\S*\//.test(command);
  return (
    (harm === 'destroy' || harm === 'kill') && !callsScript && !/^(?:export |local )?\w+=\S*(?:\$\(|`)/.test(command)
  );
}

function hasPartner(command: string, others: readonly string[]): boolean {
  const isPaired = PAIRS.some(
    ([open, close]) =>
      (open.test(command) && others.some((each) => close.test(each))) ||
      (close.test(command) && others.some((each) => open.test(each))),
  );
  // A backup and its restore, or its removal, name the same file.
  const listOperands = (shell: string): string[] =>
    shell
      .replace(/["']/g, '')
      .split(/\s+/)
      .slice(1)
      .filter((word) => /^[^-&|>].+/.test(word));
  const sharesFile = (other: string): boolean =>
    COPY.test(other) && listOperands(other).some((word) => listOperands(command).includes(word));
  return isPaired || others.some(sharesFile);
}
