import type { Command } from 'commander';
import { LiveProgress } from '../../reports/terminal/progress.ts';
import { stagedReport } from '../../reports/terminal/staged.ts';
import { addTrialFlags, readTrialFlags, type TrialFlags } from '../flags/trial.ts';
import { cancelSignal, print } from '../terminal/output.ts';

export function addStage(program: Command): void {
  const description = 'prepare one trial for an agent that you drive yourself, such as an IDE';
  addTrialFlags(program.command('stage').description(description)).action(
    async (source: string, flags: TrialFlags, command: Command) => {
      const signal = cancelSignal();
      const { stageTrial } = await import('../../arena/match/by-hand.ts');
      const progress = new LiveProgress(process.stderr);
      const onProgress = progress.update.bind(progress);
      const staged = await stageTrial({ ...readTrialFlags(source, flags), signal, onProgress }).finally(() =>
        progress.stop(),
      );
      print(command, staged, (screen) => stagedReport(staged, screen));
    },
  );
}
