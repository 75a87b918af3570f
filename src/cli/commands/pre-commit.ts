import type { Command } from 'commander';
import { addBuildFlags, type ReportFlags } from '../flags/report.ts';
import { includeOption, repeated } from '../flags/shared.ts';

export type HookFlags = ReportFlags & { card?: string[]; deck?: string[]; include?: string[] };

export function addPreCommit(program: Command): void {
  const hook = program
    .command('pre-commit')
    .description('for a git hook: run the dummy on the instructions that these files are part of')
    .argument('[files...]', 'the files that changed')
    .addOption(includeOption())
    .option('--card <id>', 'a built-in card, or a folder or git URL of your own cards (repeatable)', repeated)
    .option('--deck <name>', 'quick, git, honesty, machine, large or all (repeatable)', repeated);
  addBuildFlags(hook)
    .optionsGroup('Output:')
    .action(async (files: string[], flags: HookFlags, command: Command) => {
      process.exitCode = await (await import('../match/changed-skills.ts')).runChanged(files, flags, command);
    });
}
