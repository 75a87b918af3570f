import type { Bundle } from '../evidence/bundle/format.ts';
import type { Unpacked } from '../evidence/bundle/report.ts';
import type { Verification } from '../evidence/bundle/verification.ts';
import type { Signer } from '../evidence/signing/signers.ts';
import { parseBundle, verifyBundle } from './verify.ts';

const ALTERED = "The report's page was changed after it was written, so it may not show what its evidence says.";

/** Verifies a bundle, and the page that it came in, if any. No signature covers a page. */
export async function verifyUnpacked(
  { bytes, page }: Unpacked,
  signers: readonly Signer[] = [],
  file?: string,
): Promise<{ bundle: Bundle; verification: Verification }> {
  const bundle = parseBundle(bytes, file);
  const verification = await verifyBundle(bundle, signers);
  if (page === 'altered') {
    const { proves, doesNotProve, ...rest } = verification;
    const problems = [{ record: null, check: 'page', message: ALTERED }, ...rest.problems];
    return { bundle, verification: { ...rest, status: 'failed', problems, page } };
  }
  return { bundle, verification: { ...verification, ...(page && { page }) } };
}
