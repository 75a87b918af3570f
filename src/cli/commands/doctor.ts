import type { Command } from 'commander';
import { doctorReport } from '../../reports/terminal/doctor.ts';
import { cancelSignal, EXIT, print, say } from '../terminal/output.ts';

export function addDoctor(program: Command): void {
  program
    .command('doctor')
    .description('check git, the sandbox, the store, Chromium, and each agent with its login')
    .option('--rehearse', 'also drive each installed agent against a scripted model, for free')
    .action(async ({ rehearse }: { rehearse?: boolean }, command: Command) => {
      const { examine } = await import('../../arena/doctor/doctor.ts');
      const onRehearsal = (agent: string): void => say(`Rehearsing ${agent}`);
      const result = await examine({ rehearse, signal: cancelSignal(), onRehearsal });
      print(command, result, (screen) => doctorReport(result.checks, screen));
      const idle = rehearse && !result.checks.some(({ simulated }) => simulated);
      process.exitCode = !result.ok ? EXIT.failed : idle ? EXIT.notApplicable : EXIT.passed;
    });
}
