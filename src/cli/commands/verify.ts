import type { Command } from 'commander';
import { verifyReport } from '../../reports/terminal/bundles.ts';
import { VERIFY_EXIT, verifyFile, withSigners } from '../bundles.ts';
import { print } from '../output.ts';

export function addVerify(program: Command): void {
  withSigners(program.command('verify'))
    .description("check a bundle's hashes and signature, and judge it again, offline")
    .argument('<file>', 'a file that export wrote')
    .action(async (file: string, { signers }: { signers?: string[] }, command: Command) => {
      const { verification } = await verifyFile(file, signers);
      print(command, verification, (screen) => verifyReport(file, verification, program.version(), screen));
      process.exitCode = VERIFY_EXIT[verification.status];
    });
}
