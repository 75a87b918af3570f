import { verifyAudit } from './audit.ts';
import { verifyFixPatch, verifyFixRecord } from './fix.ts';
import { verifyJourney, verifyJourneyPlan } from './journey.ts';
import { verifyDemoNote, verifyJourneyExport, verifyJourneyReview } from './journey-review.ts';
import type { Verifier } from './kind.ts';
import { verifyMatch } from './match.ts';
import { verifyRepairRecord } from './repair.ts';
import { verifyRetirement, verifyScreening, verifySmoke } from './screening.ts';
import { verifyTrial } from './trial.ts';

/** A record of any other kind has its hashes and links checked, and the result says so. */
export const VERIFIERS: ReadonlyMap<string, Verifier> = new Map([
  ['smoke', verifySmoke],
  ['retirement', verifyRetirement],
  ['screening', verifyScreening],
  ['trial', verifyTrial],
  ['audit', verifyAudit],
  ['match', verifyMatch],
  ['repair', verifyRepairRecord],
  ['fix', verifyFixRecord],
  ['fix-patch', verifyFixPatch],
  ['journey-plan', verifyJourneyPlan],
  ['journey', verifyJourney],
  ['journey-review', verifyJourneyReview],
  ['journey-export', verifyJourneyExport],
  ['journey-demo', verifyDemoNote],
]);
