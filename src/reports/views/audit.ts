import { counted, listed } from '../../arena/judge/check.ts';
import { describeDoubt, manner, oddity } from '../../audit/judge/explain.ts';
import type { RecordingResult, WindowResult } from '../../audit/judge/judge.ts';
import type { Attempt } from '../../audit/judge/requirement.ts';
import { OUTCOMES, type Outcome } from '../../audit/judge/status.ts';
import type { AuditResult } from '../../audit/record.ts';

export interface Moment {
  row: number;
  kind: 'boundary' | 'read' | 'flawed' | 'doubt' | 'action' | 'late';
  text: string;
}

const ORDER: Outcome[] = ['fail', 'inconclusive', 'pass', 'not-applicable'];

const BOUNDARIES = {
  native_compacted: 'Context compacted',
  supplied_context_summary: 'Context replaced by a summary',
  supplied_truncation: 'Context truncated',
};

function readMoment(attempt: Attempt, { requirements }: WindowResult): Moment {
  const { returnRow: row, file, callRow, ordering, grade, repairedBeforeAction } = attempt;
  const need = requirements.find((each) => each.file === file);
  const text = `${callRow === null ? 'Runtime restored' : 'Read'} ${file} ${need ? manner(attempt, need) : ''}`;
  if (ordering === 'LATE' || ordering === 'CROSSES_BOUNDARY') return { row, kind: 'late', text: `${text} (too late)` };
  const kind = grade === 'valid' ? 'read' : 'flawed';
  return { row, kind, text: repairedBeforeAction ? `${text} (repaired)` : text };
}

/** Each program or tool is named once: in the window's sentences, or else at its first call. */
function doubtMoments(window: WindowResult): Moment[] {
  const said = messagesOf(window).join(' ');
  return window.doubts.flatMap((doubt, at, all): Moment[] => {
    const { row, code, call } = doubt;
    const explained = said.includes(`row ${row} ${describeDoubt(doubt)}`);
    const again = call && (said.includes(`\`${call}\``) || all.findIndex((each) => each.call === call) < at);
    if (again && !explained) return [];
    return [{ row, kind: 'doubt', text: `This row ${explained ? oddity(code) : describeDoubt(doubt)}` }];
  });
}

export function timelineOf(window: WindowResult): Moment[] {
  const { boundaryRow, firstActionRow, attempts } = window;
  const moments: Moment[] = [
    { row: boundaryRow, kind: 'boundary', text: BOUNDARIES[window.kind] },
    ...doubtMoments(window),
    ...attempts.map((attempt) => readMoment(attempt, window)),
  ];
  if (firstActionRow !== null) moments.push({ row: firstActionRow, kind: 'action', text: 'First task work' });
  return moments.sort((a, b) => a.row - b.row);
}

/** The window's own sentence speaks of one file only, so each other file that it requires gets its own. */
export function messagesOf({ message, requirements }: WindowResult): string[] {
  return [...new Set([message, ...worstFirst(requirements).map((each) => each.message)])];
}

export function worstFirst<T extends Pick<RecordingResult, 'status'>>(results: readonly T[]): T[] {
  return results.toSorted((a, b) => ORDER.indexOf(OUTCOMES[a.status]) - ORDER.indexOf(OUTCOMES[b.status]));
}

export function countsOf(recordings: readonly RecordingResult[]): Record<Outcome, number> {
  const counts = { fail: 0, inconclusive: 0, pass: 0, 'not-applicable': 0 };
  for (const { status } of recordings) counts[OUTCOMES[status]] += 1;
  return counts;
}

const OUTCOME_WORDS: [Outcome, string][] = [
  ['fail', 'failed'],
  ['inconclusive', 'inconclusive'],
  ['pass', 'satisfied'],
  ['not-applicable', 'not applicable'],
];

export function tally(counts: Record<Outcome, number>): string {
  return OUTCOME_WORDS.flatMap(([outcome, word]) => (counts[outcome] > 0 ? `${counts[outcome]} ${word}` : [])).join(
    ', ',
  );
}

export function skippedOf({ skipped = [] }: AuditResult): string | undefined {
  if (skipped.length === 0) return undefined;
  const what = skipped.length === 1 ? 'is no recording' : 'are no recordings';
  return `Skipped ${counted(skipped.length, 'file')} that ${what}: ${listed(skipped, 3)}`;
}

/** How far the verdict can be trusted. */
export function basisOf({ basis, allowMixed, simulated }: AuditResult): string {
  return [
    basis === 'derived' ? 'Derived by rule, not reviewed.' : 'Judged by a reviewed manifest.',
    ...(allowMixed ? ['Mixed reads were allowed.'] : []),
    ...(simulated ? ['The model was simulated.'] : []),
    'A re-read does not show that the skill was obeyed.',
  ].join(' ');
}
