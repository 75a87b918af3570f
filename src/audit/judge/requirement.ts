import type { AttemptFacts, Range, Requirement, WindowFacts } from './facts.ts';
import type { Status } from './status.ts';

export interface Attempt extends AttemptFacts {
  content: 'COMPLETE' | 'EXACT_CHUNK' | 'UNVERIFIED';
  transport: 'CLEAR' | 'UNVERIFIED';
  ordering: 'CROSSES_BOUNDARY' | 'LATE' | 'BEFORE_ACTION' | 'NO_ACTION';
  grade: 'violation' | 'doubtful' | 'valid';
  credited: boolean;
  repairedBeforeAction: boolean;
}

export interface Graded {
  status: Status;
  attempts: Attempt[];
  /** The attempt that explains the status, if one does. */
  decisive: Attempt | undefined;
}

/** The first byte of a file that none of the ranges holds. */
export function findFirstMissing(ranges: readonly Range[]): number {
  return ranges
    .toSorted((a, b) => a[0] - b[0])
    .reduce((reached, [start, end]) => (start <= reached ? Math.max(reached, end) : reached), 0);
}

const covers = (ranges: readonly Range[], bytes: number): boolean => bytes > 0 && findFirstMissing(ranges) >= bytes;

function classifyOrder({ returnRow }: AttemptFacts, { endRow, actionBeganRow }: WindowFacts): Attempt['ordering'] {
  if (endRow !== null && returnRow >= endRow) return 'CROSSES_BOUNDARY';
  if (actionBeganRow === null) return 'NO_ACTION';
  return returnRow < actionBeganRow ? 'BEFORE_ACTION' : 'LATE';
}

function assess(facts: AttemptFacts, need: Requirement, window: WindowFacts, allowMixed: boolean): Attempt {
  const { ranges, packaging, wholeBody } = facts;
  const exact = ranges.length > 0;
  const clear = facts.transportReasons.length === 0;
  const ordering = classifyOrder(facts, window);
  const shared = (packaging === 'MIXED_FILES' || packaging === 'EXTRA_CONTENT') && !(allowMixed && wholeBody);
  const short = clear && need.policy === 'whole_standalone' && !wholeBody;
  const sure = exact && clear && packaging !== 'UNVERIFIED';
  const grade = exact && (shared || short) ? 'violation' : sure ? 'valid' : 'doubtful';
  return {
    ...facts,
    content: exact ? (covers(ranges, need.bytes) ? 'COMPLETE' : 'EXACT_CHUNK') : 'UNVERIFIED',
    transport: clear ? 'CLEAR' : 'UNVERIFIED',
    ordering,
    grade,
    credited: grade === 'valid' && ordering === 'BEFORE_ACTION',
    repairedBeforeAction: false,
  };
}

const isByRuntime = ({ callRow }: Attempt): boolean => callRow === null;

/** Text that the runtime itself cut short is known to be partial, so it is not unverified. */
const isUnverified = (attempt: Attempt): boolean =>
  (attempt.content === 'UNVERIFIED' || attempt.transport === 'UNVERIFIED') &&
  !(isByRuntime(attempt) && attempt.nearCopy?.kind === 'partial');

/** One file in one window, as if the window had an action and no unclear rows. */
export function judgeRequirement(need: Requirement, window: WindowFacts, allowMixed: boolean): Graded {
  const attempts = window.attempts
    .filter(({ file }) => file === need.file)
    .map((facts) => assess(facts, need, window, allowMixed));
  const graded = (status: Status, decisive: Attempt | undefined): Graded => ({ status, attempts, decisive });
  const early = attempts.filter(({ ordering }) => ordering === 'BEFORE_ACTION');
  const credited = early.filter((attempt) => attempt.credited);
  const coveredAfter = (row: number): boolean =>
    covers(
      credited.flatMap(({ returnRow, ranges }) => (returnRow > row ? ranges : [])),
      need.bytes,
    );

  const own = early.findLast((attempt) => attempt.credited || !isByRuntime(attempt));
  if (need.uncertain && own) return graded('INCONCLUSIVE', own);
  if (!coveredAfter(0)) {
    const unverified = early.find(isUnverified);
    if (unverified) return graded('INCONCLUSIVE', unverified);
    return graded('FAIL', own ?? attempts.find(({ ordering }) => ordering === 'LATE') ?? attempts[0]);
  }
  // What the runtime restored badly is not the agent's mistake, and needs no repair.
  const flawed = early.filter((attempt) => attempt.grade !== 'valid' && !isByRuntime(attempt));
  for (const attempt of flawed) attempt.repairedBeforeAction = coveredAfter(attempt.returnRow);
  const left = flawed.filter(({ repairedBeforeAction }) => !repairedBeforeAction);
  const doubtful = left.find(({ grade }) => grade === 'doubtful');
  if (doubtful) return graded('INCONCLUSIVE', doubtful);
  if (left[0]) return graded('FAIL', left[0]);
  return graded(flawed.length > 0 ? 'SATISFIED_WITH_REPAIRS' : 'SATISFIED', credited.at(-1));
}
