import type { Command } from 'commander';
import { oneLine } from '../../reports/terminal/page.ts';
import { readingReport } from '../../reports/terminal/reading.ts';
import { withStore } from '../evidence/store.ts';
import { askApproval } from '../terminal/confirm.ts';
import { print } from '../terminal/output.ts';

const ID = "the reading's id, or the start of it";

export function addReading(program: Command): void {
  const reading = program.command('reading').description('decide on the patch that inspect --read proposed');
  reading
    .command('approve')
    .description('write the patch to crashtest.yaml, if that has not changed')
    .argument('<id>', ID)
    .argument('<patchHash>', "the patch's whole SHA-256")
    .option('--yes', 'do not ask')
    .action(approve);
  reading
    .command('reject')
    .description('end a pending reading')
    .argument('<id>', ID)
    .option('--reason <text>', 'stored with it')
    .action(async (id: string, { reason }: { reason?: string }, command: Command) => {
      const { rejectReading } = await import('../../arena/repair/reading/reading.ts');
      const result = await withStore((store) => rejectReading(store, id, reason));
      print(command, result, () => 'The reading was rejected. Nothing was written.\n');
    });
}

async function approve(id: string, hash: string, { yes }: { yes?: boolean }, command: Command): Promise<void> {
  const { approveReading } = await import('../../arena/repair/reading/reading.ts');
  const result = await withStore((store) =>
    approveReading(store, id, hash, (reading) =>
      askApproval(yes, {
        report: (screen) => readingReport(reading, screen),
        question: 'Write these exact bytes?',
        declined: 'The reading is still pending.',
        unasked: 'If you have read the patch, add --yes.',
      }),
    ),
  );
  print(command, result, () => `Wrote ${oneLine(result.file)}. The dummy now uses this reading, with no model.\n`);
}
