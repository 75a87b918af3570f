import type { Command } from 'commander';
import type { Plan } from '../../arena/match/plan.ts';
import { oneLine } from '../../reports/terminal/page.ts';
import { addReportFlags, type ReportFlags } from '../flags/report.ts';
import { addSandboxFlags, repeated, wholeNumber } from '../flags/shared.ts';
import { addModelFlags, addReplyFlags, addSpendingFlags, readTrialFlags, type TrialFlags } from '../flags/trial.ts';
import { canAsk, requireYes } from '../terminal/confirm.ts';
import { cancelSignal } from '../terminal/output.ts';

type ConfirmFlags = TrialFlags & ReportFlags & { yes?: boolean };

export function addConfirm(program: Command): void {
  const command = program
    .command('confirm')
    .description("take the dummy's findings to a real agent, and see what it does at each line")
    .argument('<match>', "the id of the dummy's match, or of a trial for its skill alone")
    .optionsGroup('Who runs it:')
    .option('--agent <name[:model]>', 'codex, claude, gemini or opencode', repeated);
  addModelFlags(command, 'a free script: obedient, careful or asking')
    .optionsGroup('What to run:')
    .option('--trials <n>', 'trials per card (default: 3)', wholeNumber(1, 1000))
    .option('--task <text>', "what the agent is asked to do (default: the skill's evals, or just to use it)")
    .option('--args <text>', "the arguments of a skill or command (default: the dummy's)")
    .option('--skill <name>', 'only this skill or other instruction, by name or path (repeatable)', repeated)
    .option('--card <id>', 'only this card of those that the dummy played (repeatable)', repeated)
    .option('--seed <n>', "the first trial's seed (default: the dummy's)", wholeNumber(0, 2 ** 48))
    .optionsGroup('When the agent asks:');
  addReplyFlags(command).optionsGroup('Limits and isolation:').option('--yes', 'do not ask before a model is called');
  addReportFlags(addSpendingFlags(addSandboxFlags(command)))
    .option('--keep', "copy each workspace to kept/ in the store's folder")
    .action(confirm);
}

/** A person at a terminal is asked before any money is spent. A script is only told, as by `run`. */
async function askToSpend(plan: Plan): Promise<void> {
  const { Budget } = await import('../../arena/match/budget.ts');
  const cost = new Budget(plan.settings).announce(plan.trials);
  if (!cost || !canAsk()) return;
  for (const line of [...plan.notices, cost]) process.stderr.write(`${oneLine(line)}\n`);
  await requireYes('Start them?', 'No model was called. For fewer trials, give --trials, --skill or --card.');
}

async function confirm(match: string, all: ConfirmFlags, command: Command): Promise<void> {
  const { reporter, minRate, failOn, compare, signers, yes, ...flags } = all;
  const [{ deliver, readRules }, { play }] = await Promise.all([
    import('../match/deliver.ts'),
    import('../match/play.ts'),
  ]);
  const rules = await readRules(all);
  const options = { ...readTrialFlags(match, flags), confirms: match, failOn, signal: cancelSignal() };
  process.exitCode = await deliver(command, all, rules, () => play(options, { approve: yes ? undefined : askToSpend }));
}
