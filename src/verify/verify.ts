import type { Bundle } from '../evidence/bundle/format.ts';
import type { CheckResult, RecordResult, SignatureResult, Verification } from '../evidence/bundle/verification.ts';
import type { Signer } from '../evidence/signing/signers.ts';
import { checkApprovals, checkSignature } from './approval.ts';
import { checkContents } from './contents.ts';
import { parentsOf } from './integrity.ts';
import type { Recheck } from './kind.ts';
import { chooseOutcome } from './older.ts';

export { parseBundle } from '../evidence/bundle/parse.ts';
export { parseSigners } from '../evidence/signing/signers.ts';

const CONSISTENT = 'The records are whole, and what was recomputed follows from their evidence.';
const REJUDGED =
  "The records are whole. Where older rules judged otherwise, only today's verdict follows from the evidence.";
const FORGEABLE = 'Who made it, or that these runs happened: anyone can write evidence and compute its hashes.';

/** Checks every hash and link, judges again and checks the signature. It needs no store, network or Node. */
export async function verifyBundle(bundle: Bundle, signers: readonly Signer[] = []): Promise<Verification> {
  const { broken, rechecks } = checkContents(bundle);
  const { problem, ...signature } = await checkSignature(bundle, signers);
  const readable = broken.length === 0 && ![...rechecks.values()].flat().some(({ check }) => check === 'events');
  const approvals = readable ? await checkApprovals(bundle, signers) : [];
  // What must be signed in a fix is its approval. Whoever exports it needs no key.
  const onlyFixes = approvals.length > 0 && bundle.records.every(({ kind }) => kind === 'fix' || kind === 'fix-patch');
  const unsigned = onlyFixes && signature.status !== 'invalid' ? undefined : problem;
  const claimed = new Set(bundle.notRecomputable.map(({ record, check }) => `${record} ${check}`));
  const excused = (record: string, { check, differs, masked }: Recheck): boolean =>
    differs !== undefined && masked === true && claimed.has(`${record} ${check}`);

  const unjudged = [...rechecks].flatMap(([id, list]) =>
    list.some((each) => each.check === 'verdict' && excused(id, each)) ? id : [],
  );
  // A match's outcome follows from its trials', and a repair's from its matches'.
  const unknown = new Set(unjudged.flatMap((subject) => [subject, ...parentsOf({ ...bundle, subject })]));

  const records = bundle.records.map((record): RecordResult => {
    const { id, kind, parent, state, title, leftOut, events } = record;
    const checks = rechecks.get(id)?.map((recheck) => resultOf(recheck, excused(id, recheck)));
    const checked = broken.length > 0 ? 'nothing' : checks ? 'evidence' : 'hashes';
    const simulated = events[0]?.body.simulated === true;
    const judged = chooseOutcome(record, rechecks.get(id), unknown.has(id));
    return { id, kind, parent, state, title, ...judged, checked, simulated, checks: checks ?? [], leftOut };
  });
  const problems = [
    ...broken,
    ...records.flatMap(({ id: record, checks }) =>
      checks.flatMap(({ id, status, message = '' }) => (status === 'failed' ? { record, check: id, message } : [])),
    ),
    ...(unsigned ? [{ record: null, check: 'signature', message: unsigned }] : []),
    ...approvals.flatMap(({ record, problem: message }) => (message ? { record, check: 'signer', message } : [])),
  ];
  const unsettled =
    approvals.some(({ status }) => status === 'redacted') ||
    [...rechecks].some(([id, list]) => list.some((each) => excused(id, each) && !each.incidental));
  const { subject: id, digest, madeBy, withheld } = bundle;
  const status = problems.length > 0 ? 'failed' : unsettled && !signature.signer ? 'inconclusive' : 'verified';
  const rejudged = records.some(({ checks }) => checks.some((check) => check.status === 'rejudged'));
  const meaning =
    status === 'verified' ? meaningOf(rejudged ? REJUDGED : CONSISTENT, signature, approvals[0]?.signer) : {};
  return {
    status,
    id,
    digest,
    madeBy,
    problems,
    records,
    withheld,
    signature,
    ...(approvals[0] && { approvals }),
    ...meaning,
  };
}

function resultOf({ check: id, differs, lacking, today }: Recheck, excused: boolean): CheckResult {
  if (excused) return { id, status: 'not-recomputable', message: `It needs text that was withheld. ${differs}` };
  if (differs) return { id, status: today === undefined ? 'failed' : 'rejudged', message: differs };
  return lacking ? { id, status: 'not-recomputable', message: lacking } : { id, status: 'recomputed' };
}

function meaningOf(
  whole: string,
  { signer, fingerprint }: SignatureResult,
  approver?: string,
): Pick<Verification, 'proves' | 'doesNotProve'> {
  if (signer) {
    return {
      proves: `${whole} ${signer} signed exactly these contents.`,
      doesNotProve: "That the signer's machine recorded the runs honestly, or that no other run was left out.",
    };
  }
  if (approver) {
    return {
      proves: `${whole} ${approver} approved exactly this patch, test and base.`,
      doesNotProve:
        'That the recorded runs happened, unless --repo runs them again, or that the test asks the right thing.',
    };
  }
  const key = fingerprint && ' Anyone can make a key, too: name the ones that you trust with --signers.';
  return { proves: whole, doesNotProve: `${FORGEABLE}${key ?? ''}` };
}
