import type { Command } from 'commander';
import { trialReport } from '../../reports/terminal/trial.ts';
import { cancelSignal } from '../cancel.ts';
import { print } from '../output.ts';
import { EXIT_CODES } from '../trial-flags.ts';

export function addJudge(program: Command): void {
  program
    .command('judge')
    .description('judge a staged trial, and lock its verdict')
    .argument('<id>', 'the id that stage printed, or the start of it')
    .option('--claim <json>', 'what the agent ended with')
    .action(async (id: string, { claim }: { claim?: string }, command: Command) => {
      const { judgeStaged } = await import('../../arena/by-hand/judge.ts');
      const trial = await judgeStaged(id, { claim, signal: cancelSignal() });
      print(command, trial, (screen) => trialReport({ ...trial, steps: [], log: undefined }, screen));
      process.exitCode = EXIT_CODES[trial.outcome];
    });
}
