// How every report speaks of a patch that is proposed.

import { counted, listed } from '../arena/judge/check.ts';
import type { RepairResult } from '../arena/repair/results.ts';
import type { Reason, Tryout } from '../arena/repair/tryout/record.ts';

/** Some lines of a patch, and what is to be said after them. */
export interface PatchPart {
  text: string;
  reasons: Reason[];
}

const HUNK = /^@@ -(\d+)(?:,(\d+))? /m;
const FILE = /^diff --git "?a\/(.+?)"? "?b\//;

/** Cuts a patch after each hunk that has a reason. The parts' texts add up to it, and no reason is left out. */
export function explainHunks(patch: string, reasons: readonly Reason[] = []): PatchPart[] {
  const parts: PatchPart[] = [];
  let [file, text] = ['', ''];
  for (const piece of patch.split(/(?<=\n)(?=@@ -|diff --git )/)) {
    file = FILE.exec(piece)?.[1] ?? file;
    text += piece;
    const [, start, count = 1] = HUNK.exec(piece) ?? [];
    // An insertion is placed by the line that follows it.
    const isWithin = (line: number): boolean =>
      line >= Number(start) && line <= Number(start) + Math.max(Number(count), 1);
    const own = reasons.filter(({ places }) => places.some((place) => place.file === file && isWithin(place.line)));
    if (own.length === 0) continue;
    parts.push({ text, reasons: own });
    text = '';
  }
  const rest = reasons.filter((reason) => !parts.some((part) => part.reasons.includes(reason)));
  return text === '' && rest.length === 0 ? parts : [...parts, { text, reasons: rest }];
}

/** Two rewrites may be of one rule. */
export const listReasonTexts = (reasons: readonly Reason[]): string[] => [...new Set(reasons.map(({ text }) => text))];

/** What the author has yet to do: the sentences that may now be false, and the lines that are not mended. */
export function listLeftToDo({ reasons = [], unmended = [] }: Pick<RepairResult, 'reasons' | 'unmended'>): string[] {
  const stale = reasons.flatMap((reason) => reason.stale);
  return [
    ...new Set(stale.map(({ file, line, text }) => `${file}:${line} may now be false: "${text}"`)),
    ...unmended.map(({ message, next }) => `${message} ${next}`),
  ];
}

/** The result of the private play, in one sentence. */
export function describeTryout({ outcome, cards, lostBefore, lost, guarded }: Tryout): string {
  if (cards === 0) return 'It was not played.';
  const all = counted(cards, 'card');
  const before = lostBefore.length > 0 ? `it lost ${lostBefore.length}` : 'the dummy lost none either';
  if (lost.length > 0) return `It loses ${lost.length} of ${all}: ${listed(lost)}. Before the patch ${before}.`;
  const doubt = outcome === 'error' ? ', but some gave no result' : outcome === 'victory' ? '' : ', but is not proven';
  const left = guarded > 0 ? ` It guards ${counted(guarded, 'line')} that can still do damage.` : '';
  return `It loses none of ${all}${doubt}. Before the patch ${before}.${left}`;
}
