import { type Command, Option } from 'commander';
import { counted } from '../../arena/judge/check.ts';
import type { ApproveOptions } from '../../arena/repair/approve.ts';
import type { RepairOptions } from '../../arena/repair/propose.ts';
import type { RematchSettings } from '../../arena/repair/rematch-plan.ts';
import { harmless } from '../../reports/terminal/page.ts';
import { LiveProgress } from '../../reports/terminal/progress.ts';
import { appliedReport, repairReport } from '../../reports/terminal/repair.ts';
import { withStore } from '../evidence/store.ts';
import { addModelFlags, type ModelFlags, readModelFlags } from '../flags/model.ts';
import { wholeNumber } from '../flags/shared.ts';
import { EXIT_CODES } from '../flags/trial.ts';
import { askApproval } from '../terminal/confirm.ts';
import { cancelSignal, print, say } from '../terminal/output.ts';

const ID = "the repair's id, or the start of it";

export function addRepair(program: Command): void {
  const repair = program
    .command('repair')
    .description('diagnose a defeat and propose a patch, which changes nothing until you approve and apply it')
    .argument('<id>', 'a trial or match that was lost, or a repair whose rematch was lost')
    .option('--skill <name>', 'which one, by name or path, if several lost')
    .addOption(new Option('--patch <file>', 'propose your own unified diff; - reads it from stdin').conflicts('edit'))
    .option('--edit', 'write the patch in your editor');
  addModelFlags(repair)
    .addOption(new Option('--no-model', 'use only the safe rewrites that are built in'))
    .action(propose);
  repair
    .command('approve')
    .description('approve a patch, once, and play the rematch; again, to resume one that was cut short')
    .argument('<id>', ID)
    .argument('<patchHash>', "the patch's whole SHA-256")
    .option('--yes', 'do not ask')
    .option('--fresh <n>', 'fresh seeds for each lost card (default: 3)', wholeNumber(1, 100))
    .option('--jobs <n>', 'trials at a time', wholeNumber(1, 256))
    .option('--max-tokens <n>', 'start no trial once the rematch has used this many', wholeNumber(1, 2 ** 48))
    .action(approve);
  repair
    .command('reject')
    .description('end a pending repair')
    .argument('<id>', ID)
    .option('--reason <text>', 'stored with it')
    .action(async (id: string, { reason }: { reason?: string }, command: Command) => {
      const { rejectRepair } = await import('../../arena/repair/approve.ts');
      const result = await withStore((store) => rejectRepair(store, id, reason));
      print(command, result, (screen) => repairReport(result, screen, ['next']));
    });
  repair
    .command('apply')
    .description('write an approved patch to the source, if that has not changed')
    .argument('<id>', ID)
    .action(async (id: string, _: unknown, command: Command) => {
      const { applyRepair } = await import('../../arena/repair/apply.ts');
      const result = await withStore((store) => applyRepair(store, id));
      print(command, result, (screen) => appliedReport(result, screen));
    });
  repair
    .command('patch')
    .description("print a patch's exact bytes")
    .argument('<id>', ID)
    .action(async (id: string, _: unknown, command: Command) => {
      const { findRepair, readRepair } = await import('../../arena/repair/results.ts');
      const { patch, patchHash } = await withStore((store) => readRepair(store, findRepair(store, id, 'to-read')));
      print(command, { patch, patchHash }, () => (process.stdout.isTTY ? harmless(patch) : patch));
    });
}

async function propose(
  id: string,
  flags: ModelFlags & Pick<RepairOptions, 'skill' | 'patch' | 'edit'>,
  command: Command,
): Promise<void> {
  const options = {
    skill: flags.skill,
    patch: flags.patch,
    edit: flags.edit,
    ...readModelFlags(flags, cancelSignal()),
  };
  const { proposeRepair } = await import('../../arena/repair/propose.ts');
  const { planRun: planner } = await import('../../arena/run.ts');
  const result = await withStore((store) => proposeRepair(store, id, { ...options, planner, onTrying: say }));
  print(command, result, (screen) => repairReport(result, screen, ['diagnosis', 'patch', 'next']));
}

async function approve(
  id: string,
  hash: string,
  flags: RematchSettings & { yes?: boolean },
  command: Command,
): Promise<void> {
  const { yes, fresh, jobs, maxTokens } = flags;
  const signal = cancelSignal();
  const { approveRepair } = await import('../../arena/repair/approve.ts');
  const { planRun: planner } = await import('../../arena/run.ts');
  let progress: LiveProgress | undefined;
  const confirm: ApproveOptions['confirm'] = async (repair, { all, paid }) => {
    const resumes = repair.status === 'approved';
    const size = resumes ? `has ${counted(all, 'trial')} to go` : `is ${counted(all, 'trial')}`;
    const cost = `The rematch ${size}, ${paid > 0 ? `${paid} of them with a real agent` : 'all simulated'}.`;
    if (yes) say(cost);
    return askApproval(yes, {
      report: (screen) => repairReport(repair, screen, ['patch']),
      question: `${cost} ${resumes ? 'Go on?' : 'Approve these exact bytes?'}`,
      declined: resumes ? 'The rematch can still be resumed.' : 'The repair is still pending.',
      unasked: resumes ? `${cost} To spend those tokens, add --yes.` : 'If you have read the patch, add --yes.',
    });
  };
  const options: ApproveOptions = {
    planner,
    fresh,
    jobs,
    maxTokens,
    signal,
    confirm,
    onProgress: (update) => {
      // Nothing is drawn over the question.
      if (update.type === 'started') progress ??= new LiveProgress(process.stderr);
      progress?.update(update);
    },
  };
  const result = await withStore((store) => approveRepair(store, id, hash, options)).finally(() => progress?.stop());
  print(command, result, (screen) => repairReport(result, screen, ['comparison', 'next']));
  process.exitCode = EXIT_CODES[result.comparison?.outcome ?? 'error'];
}
