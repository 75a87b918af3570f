import type { Command } from 'commander';
import { namesRecord } from '../evidence/store.ts';
import { addReportFlags, type ReportFlags } from '../flags/report.ts';

export function addReport(program: Command): void {
  const report = program
    .command('report')
    .description('write reports and judge a build from a stored match or from bundles, joining shards')
    .argument('<match...>', "a match's id, or bundle files");
  addReportFlags(report).action(async (given: [string, ...string[]], flags: ReportFlags, command: Command) => {
    const { deliver, readRules } = await import('../match/deliver.ts');
    const { bundledMatch, storedMatch } = await import('../match/played.ts');
    const isId = namesRecord(given);
    const rules = await readRules(flags, isId ? [] : given);
    process.exitCode = await deliver(command, flags, rules, () =>
      isId ? storedMatch(given[0]) : bundledMatch(given, flags.signers),
    );
  });
}
