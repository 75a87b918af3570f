import type { Command } from 'commander';
import { verifyReport } from '../../reports/terminal/bundles.ts';
import { storeReport } from '../../reports/terminal/store.ts';
import { refuseOptions } from '../../system/errors.ts';
import { addSignersFlag, VERIFY_EXIT, verifyFile } from '../evidence/bundles.ts';
import { withStore } from '../evidence/store.ts';
import type { RepoFlags } from '../evidence/verify-repo.ts';
import { addSurroundingFlags } from '../flags/fix.ts';
import { print } from '../terminal/output.ts';

export function addVerify(program: Command): void {
  const verify = addSignersFlag(program.command('verify'))
    .description('check a bundle, or your whole store, and judge it again, offline')
    .argument('[file]', 'a bundle or an HTML report (default: every record in your store)')
    .option('--repo <dir>', 'for a fix: confirm the diff under review, and run red and green again')
    .option(
      '--base <ref>',
      "with --repo: the branch that the change is for (default: the pull request's target, else the fix's base)",
    );
  addSurroundingFlags(verify).action(async (file: string | undefined, flags: Partial<RepoFlags>, command: Command) => {
    const { repo, signers, base, lend, env, timeout, isolation } = flags;
    if (file === undefined && (repo ?? signers) !== undefined) {
      refuseOptions('--repo and --signers are for a bundle.', 'Name its file.');
    }
    if (file !== undefined && repo !== undefined)
      return (await import('../evidence/verify-repo.ts')).verifyInRepository(file, { ...flags, repo }, command);
    if (base ?? lend ?? env ?? timeout ?? isolation) {
      refuseOptions('These flags are for running a fix again.', 'Add --repo.');
    }
    if (file === undefined) return verifyOwnStore(command);
    const { verification } = await verifyFile(file, signers);
    print(command, verification, (screen) => verifyReport(file, verification, screen));
    process.exitCode = VERIFY_EXIT[verification.status];
  });
}

async function verifyOwnStore(command: Command): Promise<void> {
  const { checkStore, unreadableStore } = await import('../../evidence/check.ts');
  const { defaultHome } = await import('../../evidence/store.ts');
  const { recheckFamily } = await import('../../verify/family.ts');
  const result = await withStore((store) => checkStore(store, recheckFamily)).catch((error: unknown) =>
    unreadableStore(defaultHome(), error),
  );
  print(command, result, (screen) => storeReport(result, screen));
  process.exitCode = VERIFY_EXIT[result.status];
}
