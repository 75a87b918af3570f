import { verifyFixPatch, verifyFixRecord } from './fix.ts';
import type { Verifier } from './kind.ts';
import { verifyMatch } from './match.ts';
import { verifyRepairRecord } from './repair.ts';
import { verifyTrial } from './trial.ts';

/** A record of any other kind has its hashes and links checked, and the result says so. */
export const VERIFIERS: ReadonlyMap<string, Verifier> = new Map([
  ['trial', verifyTrial],
  ['match', verifyMatch],
  ['repair', verifyRepairRecord],
  ['fix', verifyFixRecord],
  ['fix-patch', verifyFixPatch],
]);
