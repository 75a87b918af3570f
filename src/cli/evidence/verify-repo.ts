import type { Command } from 'commander';
import { type Rerun, rerunFix } from '../../firewall/rerun.ts';
import { readFix } from '../../firewall/state.ts';
import { tidyPaths } from '../../firewall/steps/init.ts';
import { type Annotation, formatAnnotation } from '../../reports/annotations.ts';
import { verifyReport } from '../../reports/terminal/bundles.ts';
import { describeDifferences, rerunReport } from '../../reports/terminal/fix.ts';
import { CrashtestError } from '../../system/errors.ts';
import { recordsOf } from '../../verify/records.ts';
import { readSurroundingFlags, type SurroundingFlags } from '../flags/fix.ts';
import { cancelSignal, chooseLog, holdCommands, print, say } from '../terminal/output.ts';
import { VERIFY_EXIT, verifyFile } from './bundles.ts';
import { withStore } from './store.ts';

export type RepoFlags = SurroundingFlags & { repo: string; base?: string; signers?: string[] };

/** Nothing from the bundle is run until its hashes, rules and signatures hold. */
export async function verifyInRepository(file: string, flags: RepoFlags, command: Command): Promise<void> {
  const { bundle, verification } = await verifyFile(file, flags.signers);
  const [approval, ...others] = verification.approvals ?? [];
  let rerun: Rerun | undefined;
  if (verification.status !== 'failed') {
    if (!approval || others.length > 0) {
      throw new CrashtestError('not-a-fix', '--repo takes the bundle of one fix.', {
        file,
        next: 'Write one with `crashtest fix verify --out`.',
      });
    }
    const checks = verification.records.flatMap((record) => record.checks);
    if (approval.status === 'redacted' || checks.some(({ status }) => status === 'not-recomputable')) {
      throw new CrashtestError('fix-redacted', "Part of the test or patch was redacted, so it can't be run again.", {
        file,
        next: 'Keep secrets, home paths and your user name out of both.',
      });
    }
    const records = recordsOf(bundle);
    const target = process.env.GITHUB_BASE_REF;
    const options = {
      base: flags.base ?? (target ? `origin/${target}` : undefined),
      bundleFile: file,
      signerFiles: flags.signers ?? [],
      trusted: approval.status === 'trusted',
      surroundings: { ...readSurroundingFlags(flags), lend: tidyPaths('--lend', flags.lend ?? []) },
    };
    const [place, fix] = [
      { cwd: flags.repo, signal: cancelSignal(), onNotice: say },
      readFix(records, approval.record),
    ];
    rerun = await withStore((store) => rerunFix({ ...place, store }, records, fix, options));
  }

  const refused = (rerun?.refusals ?? []).map(({ code, message, path }) => ({ check: code, message, file: path }));
  const problems = [...verification.problems, ...refused.map((each) => ({ record: approval?.record, ...each }))];
  const status = problems.length > 0 ? 'failed' : verification.status;
  const annotations = problems.map(({ check, message, ...rest }): Annotation => {
    return {
      level: 'error',
      title: `Firewall refused (${check})`,
      message,
      file: 'file' in rest ? rest.file : undefined,
    };
  });
  if (status === 'verified') {
    const who = approval?.signer
      ? `${approval.signer} approved it.`
      : 'No trusted signer is known to have approved it.';
    const message = [...(rerun ? [...rerun.confirmed, ...describeDifferences(rerun)] : []), who].join(' ');
    annotations.push({ level: approval?.signer ? 'notice' : 'warning', title: 'Firewall verified', message });
  }

  const onGitHub = process.env.GITHUB_ACTIONS === 'true';
  const meaning = status === 'failed' ? { proves: undefined, doesNotProve: undefined } : {};
  const { confirmed = [], rebased = null, documentation = [], leaveOut = [] } = rerun ?? {};
  const found = { status, problems, confirmed, rebased, documentation, leaveOut, annotations };
  const result = { ...verification, ...meaning, ...found };
  // The report quotes the bundle and the tests, whose text must not count as workflow commands.
  const stream = chooseLog(command);
  const release = holdCommands(stream);
  print(command, result, (screen) => {
    const offline = refused.length > 0 ? [] : [verifyReport(file, verification, screen)];
    return [...offline, ...(rerun ? [rerunReport(rerun, screen)] : [])].join('\n');
  });
  release();
  if (onGitHub || (stream === process.stdout && !stream.isTTY))
    stream.write(annotations.map(formatAnnotation).join(''));
  process.exitCode = VERIFY_EXIT[status];
}
