import { allOf, lastOf, type RecordState, type Records } from '../../evidence/record.ts';
import { readEvents } from '../../evidence/validate.ts';
import { grouped } from '../../stats/grouped.ts';
import { type Proportion, wilson } from '../../stats/rates.ts';
import {
  checkFormat,
  SCREENING_RECORD,
  type ScreeningOpened,
  type TrialRecord,
  type Verdict,
  worstOf,
} from '../record.ts';

/** Trials that were not judged count as `errors`, and stay out of the rate. */
export interface PassRate extends Proportion {
  passes: number;
  judged: number;
  errors: number;
}

export interface CaseResult extends PassRate {
  caseId: string;
  caseHash: string;
  verdict: Verdict;
  /** How many of its planned trials have not been run, if the plan is known. */
  unplayed?: number | undefined;
  /** The ids of the criteria that failed in any trial. */
  failed: string[];
  baseline?: PassRate | undefined;
}

export interface ScreeningResult extends Omit<ScreeningOpened, 'type' | 'format'> {
  id: string;
  state: RecordState;
  createdAt: string;
  verdict: Verdict;
  /** How many of the `planned` trials passed or failed. */
  judged: number;
  /** Whether `screen --resume` would take it. */
  resumable: boolean;
  cases: CaseResult[];
  trials: TrialRecord[];
}

const counts = ({ mode }: TrialRecord): boolean => mode !== 'no-skill-baseline';

/** A run that stopped early can still fail, but can't pass. */
export function verdictOfRun(trials: readonly TrialRecord[], planned: number): Verdict {
  const verdicts = trials.filter(counts).map(({ verdict }) => verdict);
  return worstOf(verdicts.length < planned ? [...verdicts, 'inconclusive'] : verdicts);
}

export function readScreening(records: Records, id: string): ScreeningResult {
  const events = readEvents(records, SCREENING_RECORD, id);
  const opened = lastOf(events, 'screening-opened');
  checkFormat(opened, id);
  const { type, format, ...about } = opened;
  const { state, createdAt, imported } = records.find(id);
  const trials = allOf(events, 'case-screened').map(({ record }) => record);
  const { plan, planned } = about;
  const played = trials.filter(counts).length;
  const labels = plan?.cases ?? grouped(trials, ({ caseId }) => caseId).map(([first]) => first);
  const cases = labels.map(({ caseId, caseHash }, at): CaseResult => {
    const all = trials.filter((trial) => trial.caseId === caseId);
    const [own, baseline] = [all.filter(counts), all.filter((trial) => !counts(trial))];
    const failed = own.flatMap(({ dimensions }) => Object.keys(dimensions).filter((key) => dimensions[key] === 'fail'));
    // With no plan, all that is known is that the last case of a short run may have been cut off.
    const wanted = plan?.trials ?? own.length + (at === labels.length - 1 && played < planned ? 1 : 0);
    return {
      caseId,
      caseHash,
      verdict: verdictOfRun(own, wanted),
      ...rateOf(own),
      unplayed: plan && plan.trials - own.length,
      failed: [...new Set(failed)].sort(),
      baseline: baseline.length > 0 ? rateOf(baseline) : undefined,
    };
  });
  const { judged } = rateOf(trials.filter(counts));
  const resumable = plan !== undefined && !imported && (state === 'cancelled' || state === 'interrupted');
  return { id, state, createdAt, ...about, verdict: verdictOfRun(trials, planned), judged, resumable, cases, trials };
}

function rateOf(trials: readonly TrialRecord[]): PassRate {
  const passes = trials.filter(({ verdict }) => verdict === 'pass').length;
  const errors = trials.filter(({ verdict }) => verdict === 'inconclusive').length;
  const judged = trials.length - errors;
  return { passes, judged, errors, rate: judged > 0 ? passes / judged : null, interval: wilson(passes, judged) };
}
