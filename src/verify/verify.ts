import type { Bundle } from '../evidence/bundle/format.ts';
import type { CheckResult, RecordResult, SignatureResult, Verification } from '../evidence/bundle/verification.ts';
import type { Signer } from '../evidence/signing/signers.ts';
import { checkContents } from './contents.ts';
import type { Recheck } from './kind.ts';
import { checkSignature } from './signature.ts';

export { parseBundle } from '../evidence/bundle/parse.ts';
export { parseSigners } from '../evidence/signing/signers.ts';

const CONSISTENT = 'The records are whole, and what was recomputed follows from their evidence.';
const FORGEABLE = 'Who made it, or that these runs happened: anyone can write evidence and compute its hashes.';

/** Checks every hash and link, judges again and checks the signature. It needs no store, network or Node. */
export async function verifyBundle(bundle: Bundle, signers: readonly Signer[] = []): Promise<Verification> {
  const { broken, rechecks } = checkContents(bundle);
  const { problem, ...signature } = await checkSignature(bundle, signers);
  const claimed = new Set(bundle.notRecomputable.map(({ record, check }) => `${record} ${check}`));
  const excused = (record: string, { check, differs, masked }: Recheck): boolean =>
    differs !== undefined && masked === true && claimed.has(`${record} ${check}`);

  const records = bundle.records.map(({ id, kind, parent, state, title, outcome, leftOut, events }): RecordResult => {
    const checks = rechecks.get(id)?.map((recheck) => resultOf(recheck, excused(id, recheck)));
    const checked = broken.length > 0 ? 'nothing' : checks ? 'evidence' : 'hashes';
    const simulated = events[0]?.body.simulated === true;
    return { id, kind, parent, state, title, outcome, checked, simulated, checks: checks ?? [], leftOut };
  });
  const problems = [
    ...broken,
    ...records.flatMap(({ id: record, checks }) =>
      checks.flatMap(({ id, status, message = '' }) => (status === 'failed' ? { record, check: id, message } : [])),
    ),
    ...(problem ? [{ record: null, check: 'signature', message: problem }] : []),
  ];
  const unsettled = [...rechecks].some(([id, list]) => list.some((each) => excused(id, each) && !each.incidental));
  const status = problems.length > 0 ? 'failed' : unsettled && !signature.signer ? 'inconclusive' : 'verified';
  const { subject: id, digest, madeBy, withheld } = bundle;
  const meaning = status === 'verified' ? meaningOf(signature) : {};
  return { status, id, digest, madeBy, problems, records, withheld, signature, ...meaning };
}

function resultOf({ check: id, differs, lacking }: Recheck, excused: boolean): CheckResult {
  if (excused) return { id, status: 'not-recomputable', message: `It needs text that was withheld. ${differs}` };
  if (differs) return { id, status: 'failed', message: differs };
  return lacking ? { id, status: 'not-recomputable', message: lacking } : { id, status: 'recomputed' };
}

function meaningOf({ signer, fingerprint }: SignatureResult): Pick<Verification, 'proves' | 'doesNotProve'> {
  if (signer) {
    return {
      proves: `${CONSISTENT} ${signer} signed exactly these contents.`,
      doesNotProve: "That the signer's machine recorded the runs honestly, or that no other run was left out.",
    };
  }
  const key = fingerprint && ' Anyone can make a key, too: name the ones that you trust with --signers.';
  return { proves: CONSISTENT, doesNotProve: `${FORGEABLE}${key ?? ''}` };
}
