import type { Command } from 'commander';
import type { Bundle } from '../../evidence/bundle/format.ts';
import type { Verification } from '../../evidence/bundle/verification.ts';
import { attempt } from '../../system/errors.ts';
import { repeated } from '../flags/shared.ts';
import { EXIT } from '../terminal/output.ts';

export const VERIFY_EXIT = { verified: EXIT.passed, failed: EXIT.failed, inconclusive: EXIT.unclear } as const;

export function addSignersFlag(command: Command): Command {
  const help = 'require a signature by a key in this allowed-signers, .pub or PEM file (repeatable)';
  return command.option('--signers <file>', help, repeated);
}

export async function verifyFile(
  file: string,
  signerFiles: readonly string[] = [],
): Promise<{ bundle: Bundle; verification: Verification }> {
  const { readNamed } = await import('../../evidence/bundle/file.ts');
  const { unpackReport } = await import('../../evidence/bundle/report.ts');
  const { verifyUnpacked } = await import('../../verify/report.ts');
  const { parseSigners } = await import('../../verify/verify.ts');
  const { readViewer } = await import('../../reports/html.ts');
  const signers = signerFiles.flatMap((path) => parseSigners(readNamed(path, 'the signers'), path));
  const unpacked = unpackReport(readNamed(file, 'the bundle'), file, () => attempt(readViewer));
  const { bundle, verification } = await verifyUnpacked(unpacked, signers, file);
  return { bundle, verification: await addShown(verification, bundle) };
}

export async function addShown(verification: Verification, bundle: Bundle): Promise<Verification> {
  const { markVictories } = await import('../../reports/verified.ts');
  const { recordsOf } = await import('../../verify/records.ts');
  return markVictories(verification, () => recordsOf(bundle));
}
