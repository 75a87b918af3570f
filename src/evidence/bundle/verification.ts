import type { Bundle, BundleRecord } from './format.ts';

export interface Problem {
  /** Null when it is about the bundle as a whole. */
  record: string | null;
  check: string;
  message: string;
}

export interface SignatureResult {
  /** `unknown-signer`: it holds, but its key is not among the trusted ones. */
  status: 'unsigned' | 'trusted' | 'unknown-signer' | 'invalid';
  fingerprint?: string;
  signer?: string;
  /** Why the bundle fails. Where signers were named, anything but `trusted` does. */
  problem?: string | undefined;
}

/** Who approved a fix's patch. */
export interface ApprovalResult extends Omit<SignatureResult, 'status'> {
  record: string;
  /** `unattested`: nobody signed it. `redacted`: what was signed is not all in the bundle. */
  status: 'none' | 'unattested' | 'trusted' | 'unknown-signer' | 'redacted' | 'invalid';
}

export interface CheckResult {
  id: string;
  /** `rejudged`: older rules gave it, and today's give another. */
  status: 'recomputed' | 'rejudged' | 'not-recomputable' | 'failed';
  message?: string;
}

export interface Judged {
  /** Where older rules judged the record, this is today's, and null if the evidence for that is not all here. */
  outcome: string | null;
  /** For an outcome from the arena's judge: the version of the rules that gave it. */
  rulesVersion?: number;
  /** What older rules gave, as it was stored. It can't be recomputed, so anyone could have written it. */
  recorded?: { rulesVersion: number; outcome: string | null };
}

export interface RecordResult extends Judged, Pick<BundleRecord, 'id' | 'kind' | 'parent' | 'state' | 'title'> {
  /** `hashes`: this version has no verifier for the kind. `nothing`: some hash or link of the bundle is broken. */
  checked: 'evidence' | 'hashes' | 'nothing';
  /** A dummy or a script played, not a model. */
  simulated: boolean;
  checks: CheckResult[];
  leftOut: string[];
  /** How it reads, where `outcome` alone would mislead, as for a victory with a warning. */
  shown?: { look: string; words: string };
}

export interface Verification extends Pick<Bundle, 'digest' | 'madeBy' | 'withheld'> {
  /** `inconclusive`: every hash holds, but an outcome rests on withheld text, and no trusted signer vouches for it. */
  status: 'verified' | 'failed' | 'inconclusive';
  /** The exported record. */
  id: string;
  problems: Problem[];
  records: RecordResult[];
  signature: Omit<SignatureResult, 'problem'>;
  /** One for each fix. */
  approvals?: ApprovalResult[];
  /** For an HTML report, whose `status` is that of its evidence. Only an `own` page is known to show that truly. */
  page?: 'own' | 'unchecked' | 'altered';
  /** Left out unless it is verified. */
  proves?: string;
  doesNotProve?: string;
}
