import { type Command, Option } from 'commander';
import type { AuditOptions } from '../../audit/audit.ts';
import { OUTCOMES } from '../../audit/judge/status.ts';
import { auditReport } from '../../reports/terminal/audit.ts';
import { namesRecord, withStore } from '../evidence/store.ts';
import { includeOption, repeated, wholeNumber } from '../flags/shared.ts';
import { EXIT, print } from '../terminal/output.ts';

type Flags = Omit<AuditOptions, 'targets' | 'trial' | 'onProgress'>;

const CODES = {
  pass: EXIT.passed,
  fail: EXIT.failed,
  inconclusive: EXIT.unclear,
  'not-applicable': EXIT.notApplicable,
};

export function addAudit(program: Command): void {
  program
    .command('audit')
    .description('check that an agent re-read its skill after its context was compacted')
    .argument('<recording...>', "a Codex or Claude Code recording, a folder of them, or a trial's id")
    .option('--skill <dir>', 'the skill that governs (default: those that each recording shows being loaded)')
    .addOption(includeOption())
    .option('--require <file>', 'a file of the skill that must be re-read too (repeatable)', repeated)
    .option('--allow-mixed', 'accept a whole read that shared its response with other output')
    .addOption(new Option('--manifest <file>', 'judge by a reviewed manifest').conflicts(['require', 'writeManifest']))
    .option('--write-manifest <file>', 'save what was derived, for review')
    .option('--jobs <n>', 'recordings at a time', wholeNumber(1, 64))
    .action(async (targets: string[], flags: Flags, command: Command) => {
      const { runAudit } = await import('../../audit/audit.ts');
      const result = await withStore(async (store) => {
        const trial = namesRecord(targets)
          ? (await import('../evidence/trial-recording.ts')).recordingOfTrial(store, targets[0] ?? '')
          : undefined;
        return runAudit(store, { ...flags, targets, trial, onProgress });
      });
      if (flags.writeManifest) process.stderr.write('Wrote the manifest. Review it, then pass it as --manifest.\n');
      print(command, result, (screen) => auditReport(result, screen));
      process.exitCode = CODES[OUTCOMES[result.status]];
    });
}

/** One line on a terminal, and about ten in a log. */
function onProgress(done: number, total: number): void {
  const line = `[${done}/${total}] recordings read`;
  if (process.stderr.isTTY) process.stderr.write(`\r${done < total ? line : `${' '.repeat(line.length)}\r`}`);
  else if (done === total || done % Math.ceil(total / 10) === 0) process.stderr.write(`${line}\n`);
}
