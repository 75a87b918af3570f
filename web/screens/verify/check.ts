import type { Bundle } from '../../../src/evidence/bundle/format.ts';
import type { Unpacked } from '../../../src/evidence/bundle/report.ts';
import type { Verification } from '../../../src/evidence/bundle/verification.ts';
import { markVictories } from '../../../src/reports/verified.ts';
import { recordsOf } from '../../../src/verify/records.ts';
import { verifyUnpacked } from '../../../src/verify/report.ts';
import { bundleSource } from '../../lib/bundle-source.ts';
import type { Source } from '../../lib/source.ts';

export interface Checked {
  bundle: Bundle;
  verification: Verification;
  /** Left out when it failed, so that nothing of it is shown. */
  source: Source | undefined;
}

export async function check(file: Unpacked): Promise<Checked> {
  const { bundle, verification: plain } = await verifyUnpacked(file);
  const verification = markVictories(plain, () => recordsOf(bundle));
  return { bundle, verification, source: verification.status === 'failed' ? undefined : bundleSource(bundle) };
}

/** A copy with one letter of evidence changed in case, so that it still reads as a bundle. */
export function alterOneByte(bytes: Uint8Array): { bytes: Uint8Array; at: number; from: string; to: string } {
  // One character for each byte, so that a position in the text is a position in the file.
  const text = new TextDecoder('latin1').decode(bytes);
  const found = [/"command":\s*"[a-z]/i, /"text":\s*"[a-z]/i, /"type":\s*"[a-z]/i]
    .map((pattern) => pattern.exec(text))
    .find(Boolean);
  const at = found ? found.index + found[0].length - 1 : Math.floor(bytes.length / 2);
  const copy = bytes.with(at, (bytes[at] ?? 0) ^ 0x20);
  return { bytes: copy, at, from: text.charAt(at), to: String.fromCharCode(copy[at] ?? 0) };
}
