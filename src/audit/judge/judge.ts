import { explainRequirement, explainUnclearRow } from './explain.ts';
import type { Doubt, RecordingFacts, Requirement, WindowFacts } from './facts.ts';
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

type Readings = [WindowResult, ...WindowResult[]];

function pickWorst(verdicts: readonly Verdict[]): Verdict | undefined {
  const worst = worstWithin(verdicts.map(({ status }) => status));
  const found = verdicts.find(({ status }) => status === worst);
  return found && { status: found.status, message: found.message };
}

/** What holds for a window whatever was read in it. */
function findOverride(window: WindowFacts): Verdict | undefined {
  if (window.requirements.length === 0)
    return { status: 'NOT_APPLICABLE', message: 'No skill had been loaded before this compaction.' };
  const odd = window.doubts.find(({ beganRow }) => beganRow === undefined);
  if (odd) return { status: 'INCONCLUSIVE', message: explainUnclearRow(odd, window) };
  if (window.firstActionRow !== null) return undefined;
  return { status: 'NO_LATER_GOVERNED_ACTION', message: 'The agent did no task work after the compaction.' };
}

/** A window as it is if no unresolved call was task work. */
function judgeReading(window: WindowFacts, allowMixed: boolean): WindowResult {
  const fixed = findOverride(window);
  const graded = window.requirements.map((need) => ({ need, ...judgeRequirement(need, window, allowMixed) }));
  const requirements = graded.map(({ need, ...result }) => ({
    ...need,
    ...(fixed ?? { status: result.status, message: explainRequirement(need, result, window) }),
  }));
  const attempts = graded.flatMap((result) => result.attempts).sort((a, b) => a.returnRow - b.returnRow);
  return { ...window, ...((fixed ?? pickWorst(requirements)) as Verdict), requirements, attempts };
}

/** Only the first task work matters, so there is one reading with none, and then one for each unresolved call. */
function listReadings(window: WindowFacts, allowMixed: boolean): Readings {
  const others = findOverride(window)?.status === 'INCONCLUSIVE' ? [] : window.doubts;
  const acting = ({ row, beganRow = row }: Doubt): WindowResult =>
    judgeReading({ ...window, firstActionRow: row, actionBeganRow: beganRow }, allowMixed);
  return [judgeReading(window, allowMixed), ...others.map(acting)];
}

/** The verdict that every reading gives, of the window and of each file. Otherwise it names a call that decides. */
function judgeWindow(readings: Readings): WindowResult {
  const [plain] = readings;
  const settle = (pick: (reading: WindowResult) => Verdict): Verdict => {
    const verdicts = readings.map(pick);
    const differing = verdicts.findIndex(({ status }) => OUTCOMES[status] !== OUTCOMES[pick(plain).status]);
    const doubt = plain.doubts[differing - 1];
    return doubt
      ? { status: 'INCONCLUSIVE', message: explainUnclearRow(doubt, plain) }
      : (pickWorst(verdicts) as Verdict);
  };
  const requirements = plain.requirements.map((need, at) => ({
    ...need,
    ...settle((reading) => reading.requirements[at] ?? need),
  }));
  return { ...plain, ...settle((reading) => reading), requirements };
}

/** A window that its readings leave open doesn't count, if none of them is worse than what the others show. */
function pickDecisive(windows: readonly WindowResult[], readings: readonly Readings[]): Verdict | undefined {
  const worst = pickWorst(readings.flat())?.status ?? 'NOT_APPLICABLE';
  const certain = pickWorst(windows.filter(({ status }) => OUTCOMES[status] === OUTCOMES[worst]));
  return certain ?? pickWorst(windows);
}

function judgeWindows({ errors, compactions, gapRow }: RecordingFacts, worst: Verdict | undefined): Verdict {
  if (errors[0]) return { status: 'INCONCLUSIVE', message: errors[0].message };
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
  const readings = facts.errors.length > 0 ? [] : facts.windows.map((window) => listReadings(window, allowMixed));
  const windows = readings.map(judgeWindow);
  const applicable = windows.filter(({ status }) => OUTCOMES[status] !== 'not-applicable').length;
  return {
    ...facts,
    ...judgeWindows(facts, pickDecisive(windows, readings)),
    totalWindows: windows.length,
    applicableWindows: applicable,
    nonApplicableWindows: windows.length - applicable,
    windows,
  };
}
