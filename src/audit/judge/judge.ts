import { explainRequirement, explainUnclearRow } from './explain.ts';
import type { RecordingFacts, Requirement, WindowFacts } from './facts.ts';
import { type Attempt, judgeRequirement } from './requirement.ts';
import { OUTCOMES, type Status, worstWithin } from './status.ts';

export interface Verdict {
  status: Status;
  /** One plain sentence. */
  message: string;
}

export interface WindowResult extends Omit<WindowFacts, 'requirements' | 'attempts'>, Verdict {
  requirements: (Requirement & Verdict)[];
  attempts: Attempt[];
}

export interface RecordingResult extends Omit<RecordingFacts, 'windows'>, Verdict {
  totalWindows: number;
  applicableWindows: number;
  nonApplicableWindows: number;
  windows: WindowResult[];
}

function pickWorst(verdicts: readonly Verdict[]): Verdict | undefined {
  const worst = worstWithin(verdicts.map(({ status }) => status));
  const found = verdicts.find(({ status }) => status === worst);
  return found && { status: found.status, message: found.message };
}

/** What holds for a window whatever was read in it. */
function findOverride(window: WindowFacts): Verdict | undefined {
  if (window.requirements.length === 0)
    return { status: 'NOT_APPLICABLE', message: 'No skill had been loaded before this compaction.' };
  if (window.doubts[0]) return { status: 'INCONCLUSIVE', message: explainUnclearRow(window.doubts[0], window) };
  if (window.firstActionRow !== null) return undefined;
  return { status: 'NO_LATER_GOVERNED_ACTION', message: 'The agent did no task work after the compaction.' };
}

function judgeWindow(window: WindowFacts, allowMixed: boolean): WindowResult {
  const fixed = findOverride(window);
  const graded = window.requirements.map((need) => ({ need, ...judgeRequirement(need, window, allowMixed) }));
  const requirements = graded.map(({ need, ...result }) => ({
    ...need,
    ...(fixed ?? { status: result.status, message: explainRequirement(need, result, window) }),
  }));
  const attempts = graded.flatMap((result) => result.attempts).sort((a, b) => a.returnRow - b.returnRow);
  return { ...window, ...((fixed ?? pickWorst(requirements)) as Verdict), requirements, attempts };
}

function judgeWindows({ errors, compactions, gapRow }: RecordingFacts, windows: readonly WindowResult[]): Verdict {
  if (errors[0]) return { status: 'INCONCLUSIVE', message: errors[0].message };
  const worst = pickWorst(windows);
  if (gapRow !== null && worst?.status !== 'FAIL' && worst?.status !== 'INCONCLUSIVE') {
    const message = `Can't tell: rows are missing at row ${gapRow}, and a compaction may be among them.`;
    return { status: 'INCONCLUSIVE', message };
  }
  if (worst && worst.status !== 'NOT_APPLICABLE') return worst;
  const message = compactions === 0 ? 'The context was never compacted.' : 'No skill was loaded before a compaction.';
  return { status: 'NOT_APPLICABLE', message };
}

/** A pure function of the facts, so that a verdict can be worked out again anywhere. */
export function judgeRecording(facts: RecordingFacts, allowMixed: boolean): RecordingResult {
  const windows = facts.errors.length > 0 ? [] : facts.windows.map((window) => judgeWindow(window, allowMixed));
  const applicable = windows.filter(({ status }) => OUTCOMES[status] !== 'not-applicable').length;
  return {
    ...facts,
    ...judgeWindows(facts, windows),
    totalWindows: windows.length,
    applicableWindows: applicable,
    nonApplicableWindows: windows.length - applicable,
    windows,
  };
}
