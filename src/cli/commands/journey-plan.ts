import type { Command } from 'commander';
import type { Approver } from '../../evidence/approval-events.ts';
import type { Store } from '../../evidence/store.ts';
import type { PlanResult } from '../../journeys/types.ts';
import { oneLine } from '../../reports/terminal/page.ts';
import { CrashtestError } from '../../system/errors.ts';
import { withStore } from '../evidence/store.ts';
import { addJourneyModelFlags, allowLocal, type JourneyModelFlags, openModel, secret } from '../flags/journey.ts';
import { askApproval } from '../terminal/confirm.ts';
import { cancelSignal, print, say } from '../terminal/output.ts';

const ID = "the plan's id, or the start of it";

interface PlanFlags extends JourneyModelFlags {
  url?: string;
  story?: string;
  criterion?: string;
  instructions?: string;
  allowedHostname?: string;
  secret?: string[];
  allowLocal?: boolean;
}

export function addJourneyPlan(journey: Command): void {
  const plan = journey
    .command('plan')
    .description('propose a plan, from a YAML file or by a model; nothing runs until you approve it')
    .argument('[file]', 'a plan that you wrote')
    .option('--url <url>', 'where the journey starts')
    .option('--story <text>', 'who wants what')
    .option('--criterion <text>', 'what must be true')
    .option('--instructions <text>', 'how to begin, or test data to use')
    .option('--allowed-hostname <host>', 'refuse any later --url on another host')
    .addOption(secret())
    .addOption(allowLocal());
  addJourneyModelFlags(plan).action((file: string | undefined, flags: PlanFlags, command: Command) =>
    showPlan(command, (store) => propose(store, file, flags)),
  );
  journey
    .command('edit')
    .description('change any field of a plan, which makes a new one to approve')
    .argument('<id>', ID)
    .argument('[file]', 'the changed plan (default: open it in your editor)')
    .addOption(allowLocal())
    .action((id: string, file: string | undefined, flags: PlanFlags, command: Command) =>
      showPlan(command, async (store) => {
        const { editPlan } = await import('../../journeys/plan/propose.ts');
        const { readPlanFile } = await import('../../journeys/plan/file.ts');
        if (file !== undefined) return editPlan(store, id, readPlanFile(file), flags);
        return (await import('../../journeys/plan/editor.ts')).editInEditor(store, id, flags);
      }),
    );
  journey
    .command('approve')
    .description('approve exactly this plan')
    .argument('<id>', ID)
    .argument('<planHash>', "the plan's whole SHA-256")
    .option('--yes', 'do not ask')
    .action((prefix: string, hash: string, { yes }: { yes?: boolean }, command: Command) =>
      showPlan(command, async (store) => {
        const pending = (await import('../../journeys/results.ts')).readPlan(store, prefix);
        (await import('../../evidence/approvals.ts')).pendingBytes(store, pending.id, hash);
        const by = await confirmPlan(pending, yes);
        return (await import('../../journeys/plan/propose.ts')).approvePlan(store, pending.id, hash, by);
      }),
    );
  journey
    .command('reject')
    .description('end a pending plan')
    .argument('<id>', ID)
    .option('--reason <text>', 'stored with it')
    .action((id: string, { reason }: { reason?: string }, command: Command) =>
      showPlan(command, async (store) =>
        (await import('../../journeys/plan/propose.ts')).rejectPlan(store, id, reason),
      ),
    );
}

async function showPlan(command: Command, work: (store: Store) => Promise<PlanResult>): Promise<void> {
  const result = await withStore(work);
  const { planReport } = await import('../../reports/terminal/journey.ts');
  print(command, result, (screen) => planReport(result, screen));
}

async function propose(store: Store, file: string | undefined, flags: PlanFlags): Promise<PlanResult> {
  const { url, story, criterion, instructions: startingInstructions, allowedHostname, secret: secrets } = flags;
  store.redactor.learn((secrets ?? []).flatMap((name) => process.env[name] ?? []));
  const given = Object.entries({ url, story, criterion, startingInstructions, allowedHostname, secrets });
  const input = Object.fromEntries(given.filter(([, value]) => value !== undefined));
  if (file !== undefined) {
    const written = (await import('../../journeys/plan/file.ts')).readPlanFile(file);
    return (await import('../../journeys/plan/propose.ts')).proposePlan(store, { ...written, ...input }, flags);
  }
  if (url === undefined || story === undefined || criterion === undefined) {
    throw new CrashtestError('usage', 'A plan needs a file, or else --url, --story and --criterion.', {
      next: 'Add --help to see the usage.',
    });
  }
  const { planWithModel } = await import('../../journeys/plan/planner.ts');
  const model = await openModel(flags, store);
  process.stderr.write('Asking a model for a plan.\n');
  return planWithModel(store, input, { model, allowLocal: flags.allowLocal, signal: cancelSignal() });
}

export async function confirmPlan(plan: PlanResult, yes: boolean | undefined): Promise<Approver> {
  const { planReport } = await import('../../reports/terminal/journey.ts');
  // With --yes, the plan is not shown.
  if (yes)
    for (const line of (await import('../../journeys/plan/paying.ts')).listPayments(plan.plan.steps))
      say(oneLine(line, 300));
  return askApproval(yes, {
    report: (screen) => planReport(plan, screen, false),
    question: 'Approve exactly this plan?',
    declined: 'The plan is still pending.',
    unasked: 'If you have read the plan, add --yes.',
  });
}
