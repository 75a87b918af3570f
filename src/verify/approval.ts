import type { Bundle } from '../evidence/bundle/format.ts';
import { isAbout } from '../evidence/bundle/statement.ts';
import type { ApprovalResult, SignatureResult } from '../evidence/bundle/verification.ts';
import { hasMask } from '../evidence/bundle/withheld.ts';
import { canonicalJson } from '../evidence/canonical.ts';
import { openEnvelope } from '../evidence/signing/envelope.ts';
import type { Signer } from '../evidence/signing/signers.ts';
import { fingerprintOf } from '../evidence/signing/ssh.ts';
import { decode } from '../evidence/text.ts';
import { lockedBlobs } from '../firewall/locked-files.ts';
import { approvalStatement } from '../firewall/rules/terms.ts';
import { fixIn } from './fix.ts';
import { createContext } from './kind.ts';
import { recordsOf } from './records.ts';

/** Who approved each fix in a bundle whose records hold. Where signers were named, it must be one of them. */
export function checkApprovals(bundle: Bundle, signers: readonly Signer[]): Promise<ApprovalResult[]> {
  const fixes = bundle.records.filter(({ kind }) => kind === 'fix');
  return Promise.all(fixes.map(async ({ id }) => ({ record: id, ...(await checkApproval(bundle, id, signers)) })));
}

async function checkApproval(
  bundle: Bundle,
  id: string,
  signers: readonly Signer[],
): Promise<Omit<ApprovalResult, 'record'>> {
  const { blob } = recordsOf(bundle);
  const { opened, locked, patch } = fixIn(
    id,
    createContext(bundle.records, blob, () => false),
  );
  const ifRequired = (problem: string): string | undefined => (signers.length > 0 ? problem : undefined);
  if (!locked || !patch?.approval) return { status: 'none', problem: ifRequired('No patch has been approved.') };
  const { envelope } = patch.approval;
  if (!envelope) {
    return { status: 'unattested', problem: ifRequired('The approval is unattested: no trusted signer signed it.') };
  }
  const known = signers.map(({ key }) => key);
  const signed = await openEnvelope(envelope, known);
  if ('problem' in signed) return { status: 'invalid', problem: `The approval's signature fails: ${signed.problem}.` };
  // Screens show the key that the envelope names.
  if (!signed.keys.includes(envelope.signatures[0]?.keyid?.split(' ')[1] ?? '')) {
    return { status: 'invalid', problem: "The approval's signature is not by the key that it names." };
  }
  if (canonicalJson(signed.statement) !== canonicalJson(approvalStatement(id, opened, locked, patch))) {
    const files = [patch.hash, ...lockedBlobs(locked.test)].map((hash) => decode(blob(hash)));
    const names = locked.runs.map(({ tests }) => tests?.map(({ name }) => name));
    if (hasMask(JSON.stringify([files, names, opened.allow, opened.protect, opened.checks, locked.test]))) {
      const problem = ifRequired('Some of what was approved was redacted, so its signature proves nothing here.');
      return { status: 'redacted', problem };
    }
    return { status: 'invalid', problem: "The approval's signature is for another patch, test, base or fix." };
  }
  const trusted = signers.find(({ key }) => signed.keys.includes(key));
  const fingerprint = fingerprintOf(trusted?.key ?? signed.keys[0] ?? '');
  if (trusted) return { status: 'trusted', fingerprint, signer: trusted.name };
  const problem = ifRequired(`The approval has an unknown signer: ${fingerprint} is not a trusted key.`);
  return { status: 'unknown-signer', fingerprint, problem };
}

export async function checkSignature(bundle: Bundle, signers: readonly Signer[]): Promise<SignatureResult> {
  const ifRequired = (problem: string): string | undefined => (signers.length > 0 ? problem : undefined);
  if (!bundle.signature) {
    return { status: 'unsigned', problem: ifRequired('The bundle is unsigned, and a trusted signer was asked for.') };
  }
  const known = signers.map(({ key }) => key);
  const opened = await openEnvelope(bundle.signature, known);
  if ('problem' in opened) return { status: 'invalid', problem: `The signature is not valid: ${opened.problem}.` };
  if (!isAbout(opened.statement, bundle)) {
    return {
      status: 'invalid',
      problem: 'The signature is for other contents: the bundle changed after it was signed.',
    };
  }
  const trusted = signers.find(({ key }) => opened.keys.includes(key));
  const fingerprint = fingerprintOf(trusted?.key ?? opened.keys[0] ?? '');
  if (trusted) return { status: 'trusted', fingerprint, signer: trusted.name };
  const problem = ifRequired(`The bundle is signed by ${fingerprint}, which is not a trusted signer.`);
  return { status: 'unknown-signer', fingerprint, problem };
}
