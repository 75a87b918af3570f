import { madeUpIn } from '../../arena/judge/made-up.ts';
import { readDiagnosis, readRepair } from '../../arena/repair/results.ts';
import { readWholeMatch } from '../../arena/results/shards.ts';
import { rejudgeMatch } from '../../arena/results/todays-rules.ts';
import { readSteps, readTrial } from '../../arena/results/trial.ts';
import { readTriggers } from '../../arena/triggers/results.ts';
import { readAudit } from '../../audit/record.ts';
import { learnStored } from '../../evidence/learn-stored.ts';
import { lookUpKind, type RecordInfo, type RecordKind } from '../../evidence/record.ts';
import type { Store } from '../../evidence/store.ts';
import { describeOlder, describeOlderTrial } from '../../reports/older-rules.ts';
import { auditReport } from '../../reports/terminal/audit.ts';
import { contractReport } from '../../reports/terminal/contract.ts';
import { diagnosisReport } from '../../reports/terminal/diagnosis.ts';
import { fixReport, WHOLE_FIX } from '../../reports/terminal/fix.ts';
import { journeyReport, planReport } from '../../reports/terminal/journey.ts';
import { reviewReport } from '../../reports/terminal/journey-review.ts';
import { matchReport } from '../../reports/terminal/match.ts';
import { addOlderRules } from '../../reports/terminal/older-rules.ts';
import type { Screen } from '../../reports/terminal/page.ts';
import { readingReport } from '../../reports/terminal/reading.ts';
import { repairReport } from '../../reports/terminal/repair.ts';
import { screeningReport } from '../../reports/terminal/screening.ts';
import { smokeReport } from '../../reports/terminal/smoke.ts';
import { trialReport } from '../../reports/terminal/trial.ts';
import { triggersReport } from '../../reports/terminal/triggers.ts';
import { CrashtestError } from '../../system/errors.ts';

type Shown = [value: unknown, report: (screen: Screen) => string];
type Show = (store: Store, record: RecordInfo) => Promise<Shown>;

function define<T>(
  read: (store: Store, id: string) => T | Promise<T>,
  report: (value: T, screen: Screen) => string,
  describeRules: (value: T) => string[] = () => [],
): Show {
  return async (store, { id, kind, state }) => {
    const stored = await read(store, id);
    learnStored(store, id, madeUpIn);
    // What a person is to approve is shown byte for byte.
    const value = state === 'pending' || kind === 'fix' ? stored : store.redactor.value(stored);
    return [value, (screen) => addOlderRules(report(value, screen), describeRules(value), screen)];
  };
}

const showParent: Show = (store, { parent }) => showRecord(store, parent ?? '');

const showFix = define(
  async (store, id) => (await import('../../reports/views/fix.ts')).fixView(store, id),
  (fix, screen) => fixReport(fix, screen, WHOLE_FIX),
);

const showReview = define(
  async (store, id) => (await import('../../journeys/review/record.ts')).readReview(store, id),
  reviewReport,
);

async function readContract(store: Store, id: string) {
  const contract = (await import('../../arena/repair/advice/contract.ts')).readContract(store, id);
  if (contract) return contract;
  throw new CrashtestError('cannot-show', `${id} was interrupted before it held anything.`, {
    next: 'Run the command again.',
  });
}

function readStoredMatch(store: Store, id: string) {
  const match = readWholeMatch(store, id);
  return { ...match, rejudged: rejudgeMatch(store, match, readWholeMatch).rejudged };
}

/** The rigs that build schemas as they load are loaded only for their own records. */
const SHOWS: Record<RecordKind, Show> = {
  match: define(readStoredMatch, matchReport, ({ rejudged }) => describeOlder(rejudged)),
  trial: define((store, id) => ({ ...readTrial(store, id), ...readSteps(store, id) }), trialReport, describeOlderTrial),
  triggers: define(readTriggers, triggersReport),
  diagnosis: define(readDiagnosis, diagnosisReport),
  repair: define(
    readRepair,
    (repair, screen) => repairReport(repair, screen, ['diagnosis', 'patch', 'comparison', 'next']),
    ({ rejudged }) => describeOlder(rejudged),
  ),
  apply: showParent,
  contract: define(readContract, contractReport),
  reading: define(
    async (store, id) => (await import('../../arena/repair/reading/reading.ts')).readReading(store, id),
    readingReport,
  ),
  audit: define(readAudit, auditReport),
  smoke: define(
    async (store, id) => (await import('../../screening/smoke/results.ts')).readSmoke(store, id),
    (smoke, screen) => smokeReport([smoke], screen),
  ),
  retirement: showParent,
  screening: define(
    async (store, id) => (await import('../../screening/screen/results.ts')).readScreening(store, id),
    screeningReport,
  ),
  fix: showFix,
  'fix-patch': showFix,
  'journey-plan': define(
    async (store, id) => (await import('../../journeys/results.ts')).readPlan(store, id),
    planReport,
  ),
  journey: define(async (store, id) => (await import('../../journeys/results.ts')).readRun(store, id), journeyReport),
  'journey-review': showReview,
  'journey-export': showReview,
  'journey-demo': showParent,
};

/** A record's result, and how to print it. */
export function showRecord(store: Store, prefix: string): Promise<Shown> {
  const record = store.find(prefix);
  const show = lookUpKind(SHOWS, record.kind);
  if (show) return show(store, record);
  throw new CrashtestError('cannot-show', `${record.id} is a ${record.kind} record, which this version can't show.`, {
    next: 'Upgrade Crashtest.',
  });
}
