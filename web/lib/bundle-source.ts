import { rejudgeRecords } from '../../src/arena/results/todays-rules.ts';
import { readTrial, type TrialResult } from '../../src/arena/results/trial.ts';
import type { Bundle } from '../../src/evidence/bundle/format.ts';
import { toBase64 } from '../../src/evidence/portable.ts';
import type { Records } from '../../src/evidence/record.ts';
import { auditView } from '../../src/reports/views/audit-page.ts';
import { fixView } from '../../src/reports/views/fix.ts';
import { journeyPlanView, journeyView } from '../../src/reports/views/journey.ts';
import { matchView } from '../../src/reports/views/match.ts';
import { repairView } from '../../src/reports/views/repair.ts';
import { lineView } from '../../src/reports/views/skill/line.ts';
import { skillsView, skillView } from '../../src/reports/views/skill/skill.ts';
import { stepsView, trialView } from '../../src/reports/views/trial.ts';
import { readScreening } from '../../src/screening/screen/results.ts';
import { readSmoke } from '../../src/screening/smoke/results.ts';
import { memoizeByObject, memoizeByText } from '../../src/system/memoize.ts';
import { recordsOf } from '../../src/verify/records.ts';
import type { Source, ViewQuery, Views } from './source.ts';

/** A bundle never changes, so each match's trials are read once, however many lines are looked at. */
const readTrials = memoizeByObject((records: Records) =>
  memoizeByText((match): Map<string, TrialResult> => {
    const trials = records.children(match).filter(({ kind }) => kind === 'trial');
    return new Map(trials.map(({ id }) => [id, readTrial(records, id)]));
  }),
);

const READERS: { [Name in keyof Views]: (records: Records, id: string, query: ViewQuery) => Views[Name] } = {
  record: (records, id) => records.find(id),
  audit: auditView,
  match: (records, id) => matchView(records, id, readTrials(records)(id)),
  skills: (records, id) => skillsView(records, id, readTrials(records)(id)),
  skill: (records, id, query) => skillView(records, id, query, readTrials(records)(id)),
  line: (records, id, query) => lineView(records, id, query, { read: readTrials(records)(id) }),
  trial: trialView,
  steps: stepsView,
  repair: repairView,
  smoke: readSmoke,
  screening: readScreening,
  fix: fixView,
  journey: journeyView,
  journeyPlan: journeyPlanView,
};

/** The same views as the server gives, worked out here. They stand under "verified", so they go by today's rules. */
export function bundleSource(bundle: Bundle): Source {
  const records = rejudgeRecords(recordsOf(bundle));
  const images = new Map<string, string>();
  const screenshot = (_: string, hash: string): string => {
    const known = images.get(hash) ?? `data:image/png;base64,${toBase64(records.blob(hash) ?? new Uint8Array())}`;
    images.set(hash, known);
    return known;
  };
  return {
    screenshot,
    key: bundle.digest,
    live: false,
    read: async (name, id, query) => READERS[name](records, id, query),
  };
}
