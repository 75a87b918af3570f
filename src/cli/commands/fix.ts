import { type Command, Option } from 'commander';
import type { Approver } from '../../evidence/approval-events.ts';
import type { ModelChoice } from '../../firewall/advisory.ts';
import { RUNNERS } from '../../firewall/record.ts';
import { Refusal } from '../../firewall/refusal.ts';
import type { FixContext } from '../../firewall/session.ts';
import type { LockOptions } from '../../firewall/steps/lock.ts';
import { checkChoice } from '../../models/route.ts';
import type { FixPart } from '../../reports/terminal/fix.ts';
import { oneLine, screenOf } from '../../reports/terminal/page.ts';
import { packageVersion } from '../../system/paths.ts';
import { withStore } from '../evidence/store.ts';
import { addSurroundingFlags, readSurroundingFlags, type SurroundingFlags } from '../flags/fix.ts';
import { addModelFlags } from '../flags/model.ts';
import { canAsk, requireYes } from '../terminal/confirm.ts';
import { cancelSignal, print, say } from '../terminal/output.ts';

type InitFlags = SurroundingFlags & { allow: string[]; check: string[]; protect?: string[]; task?: string };

/** What `fix verify` adds to its report. */
type Verified = { bundle: string | undefined; documentation: string[]; leaveOut: string[] };

/** Runs a step, and prints where the fix then stands. */
async function act(
  command: Command,
  parts: FixPart[],
  step: (place: FixContext) => Promise<string | undefined>,
  verified?: Verified,
): Promise<void> {
  const { fixView } = await import('../../reports/views/fix.ts');
  const { describeDifferences, fixReport } = await import('../../reports/terminal/fix.ts');
  const fix = await withStore(async (store) => {
    const id = await step({ store, cwd: process.cwd(), signal: cancelSignal(), onNotice: say });
    return id === undefined ? undefined : fixView(store, id);
  });
  if (!fix) {
    const next = { advice: 'No fix has begun here.', command: 'crashtest fix init --allow <glob> --check <command>' };
    return print(command, { id: null, stage: 'none', next }, () => `${next.advice} Start with: ${next.command}\n`);
  }
  const notes = verified ? describeDifferences(verified) : [];
  if (verified?.bundle !== undefined)
    notes.push(`Wrote ${oneLine(verified.bundle)}, which \`crashtest verify\` checks.`);
  const after = notes.map((note) => `\n${note}\n`).join('');
  const shown: FixPart[] = ['chain', ...parts.filter((part) => part !== 'patch' || fix.stage === 'proposed'), 'next'];
  return print(command, { ...fix, ...verified }, (screen) => fixReport(fix, screen, shown) + after);
}

export function addFix(program: Command): void {
  const fix = program
    .command('fix')
    .description("hold an agent's fix to the patch that you approved and the test that was red");
  const init = fix
    .command('init')
    .description('begin a fix at HEAD')
    .requiredOption('--allow <glob...>', 'the production paths that the patch may change (required)')
    .requiredOption('--check <cmd...>', 'commands that must pass with the patch (required)')
    .option('--protect <glob...>', 'more paths that it may not change')
    .option('--task <text>', 'what is to be fixed');
  addSurroundingFlags(init).action((flags: InitFlags, command: Command) => {
    const { allow, check: checks, protect = [], task = '' } = flags;
    const terms = { allow, checks, protect, task, surroundings: readSurroundingFlags(flags) };
    return act(command, [], async (place) => (await import('../../firewall/steps/init.ts')).initFix(place, terms));
  });
  fix
    .command('lock')
    .description('prove that a new test is red and the old ones are kept, and freeze their files')
    .argument('<files...>', 'new or changed test files, helpers and fixtures, or folders of them')
    .addOption(new Option('--runner <name>', 'the test runner (default: detected)').choices(RUNNERS))
    .option('--command <cmd>', 'for junit and tap: runs "$TEST_FILE", and writes "$JUNIT_XML" or prints TAP')
    .option('--throws <name>', 'count this error (or `panic`) as red, if the code in scope throws it')
    .option('--marker <text>', 'text that must be in the test and in its failure')
    .action((files: string[], flags: LockOptions, command: Command) =>
      act(command, ['red'], async (place) =>
        (await import('../../firewall/steps/lock.ts')).lockTest(place, files, flags),
      ),
    );
  addModelFlags(fix.command('propose'))
    .description('offer a diff for approval, without applying it; with --via, a model reviews it')
    .argument('<patch file>', 'a unified diff with a/ and b/ paths')
    .action((file: string, flags: ModelChoice, command: Command) => advise(flags, command, file));
  addModelFlags(fix.command('advise'))
    .description('ask a model to review the patch, which moves no stage')
    .action((flags: ModelChoice, command: Command) => advise(flags, command));
  fix
    .command('approve')
    .description('read the patch and say yes to its exact bytes')
    .argument('<patchHash>', "the patch's whole SHA-256")
    .option('--yes', 'do not ask; without --key, the approval is unattested')
    .option('--key <key>', 'sign with an SSH key, or an Ed25519 key as PEM')
    .action(approve);
  fix
    .command('reject')
    .description('say no to the patch; the test stays locked')
    .option('--reason <text>', 'stored with it')
    .action(({ reason }: { reason?: string }, command: Command) =>
      act(command, [], async (place) => (await import('../../firewall/steps/approve.ts')).rejectPatch(place, reason)),
    );
  const plain = (name: string, help: string, parts: FixPart[], step: Parameters<typeof act>[2]): Command =>
    fix
      .command(name)
      .description(help)
      .action((_: unknown, command: Command) => act(command, parts, step));
  plain('apply', 'write the approved patch to the working tree', [], async (place) =>
    (await import('../../firewall/steps/apply.ts')).applyPatch(place),
  );
  fix
    .command('verify')
    .description('prove that the locked test is green and the checks pass')
    .option('--out <file>', 'write the bundle')
    .option('--force', 'replace that file if it exists')
    .action(verify);
  plain('status', 'say where the fix stands, and what is next', ['patch'], async ({ store, cwd }) => {
    const repository = await (await import('../../firewall/repository.ts')).findRepository(cwd);
    return (await import('../../firewall/session.ts')).latestFix(store, repository)?.id;
  });
  plain('undo', 'take the applied patch out again; the test stays locked', [], async (place) =>
    (await import('../../firewall/steps/apply.ts')).undoPatch(place),
  );
  plain('abort', 'end the fix, and leave the working tree as it is', [], async (place) =>
    (await import('../../firewall/steps/init.ts')).abortFix(place),
  );
  fix
    .command('sample')
    .description('write the Ghost Deploy sample, as a repository to try a fix in')
    .argument('<folder>', 'a folder that does not exist yet')
    .action(async (folder: string, _: unknown, command: Command) => {
      await (await import('../../firewall/sample.ts')).writeSample(folder);
      print(command, { folder }, () => `Wrote ${oneLine(folder)}. Its README.md has the walk-through.\n`);
    });
}

async function advise({ via, model, baseUrl }: ModelChoice, command: Command, file?: string): Promise<void> {
  const { advisePatch, proposePatch } = await import('../../firewall/steps/propose.ts');
  checkChoice({ via, model, baseUrl });
  await act(command, file === undefined ? ['advisory'] : ['patch', 'advisory'], async (place) => {
    const id = file === undefined ? undefined : await proposePatch(place, file);
    return id && via === undefined ? id : advisePatch(place, { via, model, baseUrl });
  });
}

function approve(hash: string, { yes, key }: { yes?: boolean; key?: string }, command: Command): Promise<void> {
  return act(command, [], async (place) => {
    const confirm = async (id: string): Promise<Approver> => {
      const { fixView } = await import('../../reports/views/fix.ts');
      const { fixReport } = await import('../../reports/terminal/fix.ts');
      if (!yes && !canAsk() && key === undefined) {
        const next = 'A person approves at a terminal, in `crashtest arcade`, or with --key or --yes.';
        throw new Refusal('needs-confirmation', 'There is no terminal to ask on, so nothing was approved.', next);
      }
      const parts: FixPart[] = ['chain', 'red', 'test', 'patch', 'advisory'];
      process.stderr.write(`${fixReport(fixView(place.store, id), screenOf(process.stderr), parts)}\n`);
      if (yes || !canAsk()) return 'flag';
      await requireYes('Approve these exact bytes?', '').catch(() => {
        throw new Refusal('declined', 'Nothing was approved.', 'The patch still waits.');
      });
      return 'prompt';
    };
    return (await import('../../firewall/steps/approve.ts')).approvePatch(place, hash, { confirm, key });
  });
}

async function verify({ out, force = false }: { out?: string; force?: boolean }, command: Command): Promise<void> {
  const { checkTarget, writeWhole } = await import('../../evidence/bundle/file.ts');
  if (out !== undefined) checkTarget(out, force);
  const verified: Verified = { bundle: out, documentation: [], leaveOut: [] };
  const step = async (place: FixContext): Promise<string> => {
    const { verifyFix } = await import('../../firewall/steps/verify.ts');
    const id = await verifyFix(place, { out, onOtherEdits: (edits) => Object.assign(verified, edits) });
    if (out === undefined) return id;
    const { exportBundle, serialise } = await import('../../evidence/bundle/export.ts');
    const { RIGS } = await import('../../verify/rigs.ts');
    const { verifyBundle } = await import('../../verify/verify.ts');
    const bundle = await exportBundle(place.store, id, { rigs: RIGS, madeBy: packageVersion() });
    writeWhole(out, serialise(bundle), force);
    const { records } = await verifyBundle(bundle);
    if (records.some(({ checks }) => checks.some(({ status }) => status === 'not-recomputable'))) {
      say("A secret, home path or user name in the test or patch was redacted, so CI can't confirm this bundle.");
    }
    return id;
  };
  await act(command, [], step, verified);
}
