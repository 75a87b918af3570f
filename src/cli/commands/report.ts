import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { addReportFlags, type ReportFlags } from '../flags/report.ts';

export function addReport(program: Command): void {
  const report = program
    .command('report')
    .description('write reports and judge a build from a stored match or from bundles, joining shards')
    .argument('<match...>', "a match's id, or bundle files");
  addReportFlags(report).action(async (given: [string, ...string[]], flags: ReportFlags, command: Command) => {
    const { deliver, rulesOf } = await import('../match/deliver.ts');
    const { bundledMatch, storedMatch } = await import('../match/played.ts');
    const [first] = given;
    const isId = given.length === 1 && /^[0-9a-f]+$/i.test(first) && !existsSync(first);
    const rules = await rulesOf(flags, isId ? [] : given);
    process.exitCode = await deliver(command, flags, rules, () =>
      isId ? storedMatch(first) : bundledMatch(given, flags.signers),
    );
  });
}
