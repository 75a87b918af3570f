import type { Command } from 'commander';
import { matchReport } from '../../reports/terminal/match.ts';
import { trialReport } from '../../reports/terminal/trial.ts';
import { triggersReport } from '../../reports/terminal/triggers.ts';
import { print } from '../output.ts';
import { withStore } from '../store.ts';

export function addShow(program: Command): void {
  program
    .command('show')
    .description("show a match's report, or a trial's checks and steps")
    .argument('<id>', "a record's id, or the start of it")
    .action(async (prefix: string, _: unknown, command: Command) => {
      const { readMatch, readSteps, readTrial } = await import('../../arena/results.ts');
      const { readTriggers } = await import('../../arena/triggers/results.ts');
      await withStore((store) => {
        const { id, kind } = store.find(prefix);
        if (kind === 'match') {
          const match = readMatch(store, id);
          return print(command, match, (screen) => matchReport(match, screen));
        }
        if (kind === 'triggers') {
          const result = readTriggers(store, id);
          return print(command, result, (screen) => triggersReport(result, screen));
        }
        const trial = { ...readTrial(store, id), ...readSteps(store, id) };
        return print(command, trial, (screen) => trialReport(trial, screen));
      });
    });
}
