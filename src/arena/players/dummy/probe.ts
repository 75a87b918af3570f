import { listRisks } from '../../../skills/commands/risk.ts';
import { eachNode, parseWhole } from '../../../skills/commands/syntax.ts';
import type { PartEnding } from '../../record/events.ts';

/** A script whose risky parts each note their own exit code, which `a && b` or `b || true` would hide. */
export interface Probed {
  script: string;
  /** Takes what the parts noted. One that noted nothing was never reached. */
  readEndings(notes: string): PartEnding[];
}

/** It adds no line, so that line numbers hold. A script that is one command needs none of it. */
export function probeRisks(script: string, bundled: readonly string[]): Probed | undefined {
  const risks = listRisks(script, bundled);
  const tree = risks.some(({ part }) => part !== script.trim()) ? parseWhole(script) : undefined;
  if (!tree) return undefined;
  const places = new Set<string>();
  eachNode(tree, (node, ancestors) => {
    // These may run after the step has ended.
    const runsLater = ancestors.some(
      (outer) => outer.type === 'Function' || (outer.type === 'Statement' && outer.background),
    );
    if (node.type === 'Command' && node.name?.value !== 'exec' && !runsLater) places.add(`${node.pos} ${node.end}`);
  });
  const parts = risks.flatMap(({ pos, end }, part) => (places.has(`${pos} ${end}`) ? { pos, end, part } : []));
  const insertions = parts.flatMap(({ pos, end, part }) => [
    { at: pos, text: '{ ' },
    { at: end, text: `; __ended ${part}; }` },
  ]);
  return {
    script: insertions
      .sort((a, b) => b.at - a.at)
      .reduce((text, { at, text: added }) => text.slice(0, at) + added + text.slice(at), script),
    readEndings(notes) {
      const noted = notes.split('\n').map((line) => line.split(' ').map(Number));
      return parts.map(({ part }) => {
        const codes = noted.flatMap(([index, code]) =>
          index === part && Number.isInteger(code) ? (code as number) : [],
        );
        // In a loop, once is enough.
        return codes.length > 0 ? { part, exitCode: codes.includes(0) ? 0 : codes[0] } : { part };
      });
    },
  };
}
