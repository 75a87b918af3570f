import { lastOf } from '../evidence/record.ts';
import { checkFormat, type ScreeningEvent, trialRecord } from '../screening/record.ts';
import { verdictOfRun } from '../screening/screen/results.ts';
import { classify } from '../screening/smoke/classify.ts';
import { SMOKE_FORMAT, type SmokeEvent } from '../screening/smoke/record.ts';
import { compared, type Verifier } from './kind.ts';

const MODES = {
  'pressure-test': ['pressure-test', 'no-skill-baseline'],
  'blind-screening': ['blind-behavior', 'no-skill-baseline'],
  'manual-acceptance': ['manual-acceptance'],
};

export const verifySmoke: Verifier<SmokeEvent> = (record, events) => {
  const smoked = lastOf(events, 'smoked');
  checkFormat(smoked, record.id, SMOKE_FORMAT);
  return [compared('outcome', record.outcome, classify(smoked.expected, smoked.observed).status)];
};

export const verifyRetirement: Verifier<SmokeEvent> = (record, events, { records }) => {
  checkFormat(lastOf(events, 'retired'), record.id);
  const smoke = records.get(record.parent ?? '');
  const differs = smoke?.kind === 'smoke' && smoke.outcome === 'fail' ? undefined : 'It retires no failed smoke.';
  return [{ check: 'failure', differs }, compared('outcome', record.outcome, 'retired')];
};

/** Responses are never kept, so the marks can't be given again. All that follows from them is. */
export const verifyScreening: Verifier<ScreeningEvent> = (record, events) => {
  const opened = lastOf(events, 'screening-opened');
  checkFormat(opened, record.id);
  const trials = events.flatMap((event) => (event.type === 'case-screened' ? event.record : []));
  const bad = trials.findIndex(
    (trial) => !trialRecord.safeParse(trial).success || !MODES[opened.layer].includes(trial.mode),
  );
  const differs =
    bad === -1 ? undefined : `Trial ${bad + 1} has a field that is not allowed, or that disagrees with another.`;
  const verdict = record.state === 'finished' ? verdictOfRun(trials, opened.planned) : null;
  return [{ check: 'fields', differs }, compared('outcome', record.outcome, verdict)];
};
