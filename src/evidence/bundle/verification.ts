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

/** For a record whose outcome comes from the arena's judge. */
export interface Judged {
  /** The version of the rules that gave the stored outcome. */
  rulesVersion?: number;
  /** Only where those are older than today's. */
  today?: { rulesVersion: number; outcome: string };
}

export interface RecordResult
  extends Judged,
    Pick<BundleRecord, 'id' | 'kind' | 'parent' | 'state' | 'title' | 'outcome'> {
  /** `hashes`: this version has no verifier for the kind. `nothing`: some hash or link of the bundle is broken. */
  checked: 'evidence' | 'hashes' | 'nothing';
  /** A dummy or a script played, not a model. */
  simulated: boolean;
  checks: CheckResult[];
  leftOut: string[];
}

export interface Verification extends Pick<Bundle, 'digest' | 'madeBy' | 'withheld'> {
  /**
   * In the last two every hash holds, and no trusted signer vouches for an outcome. `inconclusive`: it rests on withheld
   * text. `unconfirmed`: older rules gave it, and today's overturn it.
   */
  status: 'verified' | 'failed' | 'inconclusive' | 'unconfirmed';
  /** The exported record. */
  id: string;
  problems: Problem[];
  records: RecordResult[];
  signature: Omit<SignatureResult, 'problem'>;
  /** One for each fix. */
  approvals?: ApprovalResult[];
  /** Left out unless it is verified. */
  proves?: string;
  doesNotProve?: string;
}
