import type { Command } from 'commander';
import { withStore } from '../evidence/store.ts';
import { print } from '../terminal/output.ts';

export function addShow(program: Command): void {
  program
    .command('show')
    .description("show any stored record again, such as a match's report or a trial's checks and steps")
    .argument('<id>', "a record's id, or the start of it")
    .action(async (prefix: string, _: unknown, command: Command) => {
      const { showRecord } = await import('../evidence/show-record.ts');
      print(command, ...(await withStore((store) => showRecord(store, prefix))));
    });
}
