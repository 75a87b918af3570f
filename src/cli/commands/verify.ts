import type { Command } from 'commander';
import { verifyReport } from '../../reports/terminal/bundles.ts';
import { CrashtestError } from '../../system/errors.ts';
import { VERIFY_EXIT, verifyFile, withSigners } from '../bundles.ts';
import { withSurroundings } from '../fix-flags.ts';
import { print } from '../output.ts';
import type { RepoFlags } from '../verify-repo.ts';

export function addVerify(program: Command): void {
  const verify = withSigners(program.command('verify'))
    .description("check a bundle's hashes and signature, and judge it again, offline")
    .argument('<file>', 'a file that export wrote')
    .option('--repo <folder>', 'for a fix: confirm the diff under review, and run red and green again')
    .option('--base <ref>', "with --repo: the branch that the change is for (default: the fix's base)");
  withSurroundings(verify).action(async (file: string, flags: Partial<RepoFlags>, command: Command) => {
    const { repo, signers, base, lend, env, timeout, isolation } = flags;
    if (repo !== undefined)
      return (await import('../verify-repo.ts')).verifyInRepository(file, { ...flags, repo }, command);
    if (base ?? lend ?? env ?? timeout ?? isolation) {
      throw new CrashtestError('bad-options', 'These flags are for running a fix again.', { next: 'Add --repo.' });
    }
    const { verification } = await verifyFile(file, signers);
    print(command, verification, (screen) => verifyReport(file, verification, program.version(), screen));
    process.exitCode = VERIFY_EXIT[verification.status];
  });
}
