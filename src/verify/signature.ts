import type { Bundle } from '../evidence/bundle/format.ts';
import { isAbout } from '../evidence/bundle/statement.ts';
import type { SignatureResult } from '../evidence/bundle/verification.ts';
import { openEnvelope } from '../evidence/signing/envelope.ts';
import type { Signer } from '../evidence/signing/signers.ts';
import { fingerprintOf } from '../evidence/signing/ssh.ts';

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
