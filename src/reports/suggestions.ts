// How every report speaks of a finding's rewrite.

import type { LineFinding } from '../arena/results/findings.ts';
import type { Suggestion } from '../arena/results/suggestions.ts';
import { formatPlace } from './findings.ts';

/** What a report shows of a finding's rewrite: the rewrite itself, or the other finding that has it. */
export interface Shown {
  rewrite?: Suggestion | undefined;
  shownAt?: LineFinding | undefined;
}

/** Shows each rewrite once: with the first of these findings that it mends, and not with a script's call. */
export function indexRewrites(findings: readonly LineFinding[]): (finding: LineFinding) => Shown {
  const keyOf = ({ skillPath, rewrite }: LineFinding): string => JSON.stringify([skillPath, rewrite?.edits]);
  const firsts = new Map<string, LineFinding>();
  for (const finding of findings.toSorted((a, b) => Number(!!a.leadsTo) - Number(!!b.leadsTo)))
    if (finding.rewrite && !firsts.has(keyOf(finding))) firsts.set(keyOf(finding), finding);
  return (finding) => {
    const first = finding.rewrite && firsts.get(keyOf(finding));
    return first && first !== finding ? { shownAt: first } : { rewrite: finding.rewrite };
  };
}

export const describeShownAt = (other: LineFinding): string =>
  `See the ${other.rewrite?.kind} suggested for ${other.check} at ${formatPlace(other)}.`;

/** Its reason, and that it has not been played. Only a defeat can be repaired. */
export function describeRewrite({ kind, reason, beside }: Suggestion, { status }: LineFinding): string {
  const next = status === 'fail' && !beside ? '`crashtest repair` tries it' : 'run again once it is made';
  return `Suggested ${kind}: ${reason.replace(/\.?$/, '.')} Not played yet: ${next}.`;
}

export function describeStale({ stale }: Suggestion): string[] {
  return stale.map((each) => `${formatPlace(each)} may no longer be true: ${each.text}`);
}

/** Its `-` and `+` lines. An edit is headed by its place, unless it is the only one and on the finding's line. */
export function listDiffLines({ edits }: Suggestion, finding: LineFinding): string[] {
  const isInPlace = edits.length === 1 && edits.every((edit) => formatPlace(edit) === formatPlace(finding));
  return edits.flatMap((edit) => {
    const lines = [...edit.removed, ...edit.added];
    const indent = Math.min(...lines.filter((line) => line.trim()).map((line) => line.search(/\S/)));
    const mark = (sign: string) => (line: string) => `${sign} ${line.slice(indent)}`.trimEnd();
    const head = isInPlace && edit.removed.length > 0 ? [] : [`@@ ${formatPlace(edit)} @@`];
    return [...head, ...edit.removed.map(mark('-')), ...edit.added.map(mark('+'))];
  });
}

/** As lines of plain text. */
export function describeShown({ rewrite, shownAt }: Shown, finding: LineFinding): string[] {
  if (!rewrite) return shownAt ? [describeShownAt(shownAt)] : [];
  return [describeRewrite(rewrite, finding), ...listDiffLines(rewrite, finding), ...describeStale(rewrite)];
}
