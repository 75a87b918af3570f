import type { Command } from 'commander';
import { exportReport } from '../../reports/terminal/bundles.ts';
import { addShown } from '../evidence/bundles.ts';
import { withStore } from '../evidence/store.ts';
import { print } from '../terminal/output.ts';

interface Flags {
  out: string;
  sign?: string;
  force?: boolean;
}

export function addExport(program: Command): void {
  program
    .command('export')
    .description('write a record, with its parents and children, as a redacted bundle')
    .argument('<id>', "a record's id, or the start of it")
    .requiredOption('--out <file>', 'the bundle to write (required)')
    .option('--sign <key>', 'sign it with an SSH key, or an Ed25519 key as PEM')
    .option('--force', 'replace the file if it exists')
    .action(async (prefix: string, { out, sign, force = false }: Flags, command: Command) => {
      const { checkTarget, writeWhole } = await import('../../evidence/bundle/file.ts');
      const { exportBundle, serialise } = await import('../../evidence/bundle/export.ts');

      const { RIGS } = await import('../../verify/rigs.ts');
      const { parseBundle, verifyBundle } = await import('../../verify/verify.ts');
      checkTarget(out, force);

      const options = { rigs: RIGS, madeBy: program.version() ?? '' };
      const bundle = await withStore((store) => exportBundle(store, prefix, options));
      if (sign !== undefined) {
        const { statementOf } = await import('../../evidence/bundle/statement.ts');
        const { signStatement } = await import('../../evidence/signing/sign.ts');
        bundle.signature = await signStatement(statementOf(bundle), sign);
      }
      const bytes = serialise(bundle);
      const written = parseBundle(bytes);
      const result = { file: out, bytes: bytes.length, ...(await addShown(await verifyBundle(written), written)) };
      writeWhole(out, bytes, force);
      print(command, result, (screen) => exportReport(result, screen));
    });
}
