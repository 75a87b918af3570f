import type { Command } from 'commander';
import { importReport, verifyReport } from '../../reports/terminal/bundles.ts';
import { addSignersFlag, VERIFY_EXIT, verifyFile } from '../evidence/bundles.ts';
import { withStore } from '../evidence/store.ts';
import { print } from '../terminal/output.ts';

export function addImport(program: Command): void {
  addSignersFlag(program.command('import'))
    .description('verify bundles and add their records to the store')
    .argument('<files...>', 'bundles that export wrote, or HTML reports')
    .action(async (files: string[], { signers }: { signers?: string[] }, command: Command) => {
      const checked = [];
      for (const file of files) checked.push({ file, ...(await verifyFile(file, signers)) });
      const bundles = checked.map(({ file, verification }) => ({ file, ...verification }));
      const refused = bundles.filter(({ status }) => status !== 'verified');
      if (refused.length > 0) {
        print(command, { bundles, records: [] }, (screen) => {
          const reports = refused.map((each) => verifyReport(each.file, each, screen));
          return `${reports.join('\n')}\nNothing was imported.\n`;
        });
        process.exitCode = Math.min(...refused.map(({ status }) => VERIFY_EXIT[status]));
        return;
      }
      const verified = checked.map(({ bundle }) => bundle);
      const records = await withStore((store) => store.import(verified));
      print(command, { bundles, records }, (screen) => importReport(bundles, records, screen));
    });
}
