import { TRIAL_RECORD } from '../arena/record/events.ts';
import { MATCH_RECORD } from '../arena/record/match.ts';
import { READING_RECORD } from '../arena/repair/reading/record.ts';
import { APPLY_RECORD, CONTRACT_RECORD, DIAGNOSIS_RECORD, REPAIR_RECORD } from '../arena/repair/record.ts';
import { TRIGGERS_RECORD } from '../arena/triggers/record.ts';
import { AUDIT_RECORD } from '../audit/record.ts';
import type { BundleRecord } from '../evidence/bundle/format.ts';
import type { EventOf, RecordKind, RecordSchema } from '../evidence/record.ts';
import { findMalformed } from '../evidence/validate.ts';
import { FIX_RECORD, PATCH_RECORD } from '../firewall/record.ts';
import { NOTE_RECORD } from '../journeys/catalogue/note.ts';
import { PLAN_RECORD, RUN_RECORD } from '../journeys/record.ts';
import { EXPORT_RECORD, REVIEW_RECORD } from '../journeys/review/record.ts';
import { SCREENING_RECORD } from '../screening/record.ts';
import { RETIREMENT_RECORD, SMOKE_RECORD } from '../screening/smoke/record.ts';
import { verifyAudit } from './audit.ts';
import { verifyFixPatch, verifyFixRecord } from './fix.ts';
import { verifyJourney, verifyJourneyPlan } from './journey.ts';
import { verifyDemoNote, verifyJourneyExport, verifyJourneyReview } from './journey-review.ts';
import type { Context, Recheck, Verifier } from './kind.ts';
import { verifyMatch } from './match.ts';
import { verifyReading } from './reading.ts';
import { verifyApply, verifyContract, verifyDiagnosis, verifyRepairRecord } from './repair.ts';
import { verifyRetirement, verifyScreening, verifySmoke } from './screening.ts';
import { verifyTrial } from './trial.ts';
import { verifyTriggers } from './triggers.ts';

interface Entry<Kind> {
  kind: Kind;
  /** Throws if the record's events don't fit its schema, or make no sense. */
  verify(record: BundleRecord, context: Context): Recheck[];
}

function define<Schema extends RecordSchema>(
  schema: Schema,
  verifier: Verifier<EventOf<Schema>>,
): Entry<Schema['kind']> {
  const verify = (record: BundleRecord, context: Context): Recheck[] => {
    const problem = findMalformed(schema, record.events);
    if (problem) throw new Error(problem);
    return verifier(
      record,
      record.events.map(({ body }) => body as EventOf<Schema>),
      context,
    );
  };
  return { kind: schema.kind, verify };
}

/** A kind from a newer Crashtest has only its hashes and links checked, and the result says so. */
export const VERIFIERS: { [Kind in RecordKind]: Entry<Kind> } = {
  match: define(MATCH_RECORD, verifyMatch),
  trial: define(TRIAL_RECORD, verifyTrial),
  triggers: define(TRIGGERS_RECORD, verifyTriggers),
  diagnosis: define(DIAGNOSIS_RECORD, verifyDiagnosis),
  repair: define(REPAIR_RECORD, verifyRepairRecord),
  apply: define(APPLY_RECORD, verifyApply),
  contract: define(CONTRACT_RECORD, verifyContract),
  reading: define(READING_RECORD, verifyReading),
  audit: define(AUDIT_RECORD, verifyAudit),
  smoke: define(SMOKE_RECORD, verifySmoke),
  retirement: define(RETIREMENT_RECORD, verifyRetirement),
  screening: define(SCREENING_RECORD, verifyScreening),
  fix: define(FIX_RECORD, verifyFixRecord),
  'fix-patch': define(PATCH_RECORD, verifyFixPatch),
  'journey-plan': define(PLAN_RECORD, verifyJourneyPlan),
  journey: define(RUN_RECORD, verifyJourney),
  'journey-review': define(REVIEW_RECORD, verifyJourneyReview),
  'journey-export': define(EXPORT_RECORD, verifyJourneyExport),
  'journey-demo': define(NOTE_RECORD, verifyDemoNote),
};
