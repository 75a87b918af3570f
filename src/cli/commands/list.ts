import type { Command } from 'commander';
import { recordsReport } from '../../reports/terminal/store.ts';
import { withStore } from '../evidence/store.ts';
import { print } from '../terminal/output.ts';

export function addList(program: Command): void {
  program
    .command('list')
    .description('list the stored records, newest first')
    .option('--all', 'every record, as --json always gives')
    .action(async ({ all = false }: { all?: boolean }, command: Command) => {
      const { listRecords } = await import('../../reports/views/history.ts');
      const records = await withStore(listRecords);
      print(command, { records }, (screen) => recordsReport(records, all, screen));
    });
}
