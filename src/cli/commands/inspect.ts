import type { Command } from 'commander';
import { inspectionReport } from '../../reports/terminal/inspection.ts';
import { cancelSignal } from '../cancel.ts';
import { EXIT, print } from '../output.ts';

export function addInspect(program: Command): void {
  program
    .command('inspect')
    .description('read skills without running them: warnings, and how the dummy classes each command')
    .argument('<source>', "a skill's folder or SKILL.md, a folder of skills, a .zip or .skill, or a git URL")
    .option('--strict', 'exit with 1 on any warning or refusal')
    .action(async (source: string, { strict }: { strict?: boolean }, command: Command) => {
      const { inspect } = await import('../../arena/inspect.ts');
      const result = await inspect(source, { signal: cancelSignal() });
      print(command, result, (screen) => inspectionReport(result, screen));
      const flawed = result.refused.length > 0 || result.skills.some(({ warnings }) => warnings.length > 0);
      process.exitCode = strict && flawed ? EXIT.failed : result.skills.length > 0 ? EXIT.passed : EXIT.unclear;
    });
}
