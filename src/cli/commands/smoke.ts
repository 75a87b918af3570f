import { type Command, Option } from 'commander';
import { historyReport, smokeReport } from '../../reports/terminal/smoke.ts';
import type { SmokeOptions } from '../../screening/smoke/smoke.ts';
import { CrashtestError } from '../../system/errors.ts';
import { withStore } from '../evidence/store.ts';
import { addInstalledFlags, toExitCode } from '../flags/installed.ts';
import { repeated, seconds, wholeNumber } from '../flags/shared.ts';
import { cancelSignal, EXIT, print, say } from '../terminal/output.ts';

export function addSmoke(program: Command): void {
  const smoke = program
    .command('smoke')
    .description('check that each installed agent is alive, with your own hooks, skills and permissions')
    .option('--agent <name>', 'claude or codex (repeatable; default: each that is installed)', repeated)
    .option('--agent-command <cmd>', 'any command that reads the request on stdin')
    .option('--model <name>', "the model (default: the agent's own)")
    .option('--signals <file>', 'the hooks, skills and markers that you expect')
    .option('--timeout <s>', 'seconds for each agent (default: 240)', seconds)
    .optionsGroup('A saved log:')
    .addOption(
      new Option('--log <file>', 'classify this log, and run nothing').conflicts(['agentCommand', 'installState']),
    )
    .option('--output <file>', "the run's final message, if it was saved apart")
    .option('--exit-code <n>', "the run's exit code", wholeNumber(0, 2 ** 32))
    .option('--timed-out', 'the run was stopped for taking too long')
    .optionsGroup('Provenance:');
  // Without this, a mistyped subcommand would start a paid run.
  addInstalledFlags(smoke).allowExcessArguments(false).action(run);
  smoke
    .command('history')
    .description("list each agent's smokes, and the failures that are still open")
    .action(async (_: unknown, command: Command) => {
      const { smokeHistory } = await import('../../screening/smoke/history.ts');
      const { worstOf } = await import('../../screening/record.ts');
      const history = await withStore((store) => smokeHistory(store, store.list()));
      print(command, { history }, (screen) => historyReport(history, screen));
      process.exitCode =
        history.length > 0 ? toExitCode(worstOf(history.map(({ status }) => status))) : EXIT.notApplicable;
    });
  smoke
    .command('retire')
    .description('close a failure, which a later pass does not do')
    .argument('<id>', "the failed smoke's id, or the start of it")
    .requiredOption('--reason <text>', 'what was wrong, and what shows that it is fixed (required)')
    .action(async (id: string, { reason }: { reason: string }, command: Command) => {
      const { retire } = await import('../../screening/smoke/retire.ts');
      const result = await withStore((store) => retire(store, id, reason));
      print(command, result, (screen) => smokeReport([result], screen));
    });
}

async function run(flags: SmokeOptions, command: Command): Promise<void> {
  if (flags.log === undefined && (flags.output ?? flags.exitCode ?? flags.timedOut) !== undefined) {
    throw new CrashtestError('usage', '--output, --exit-code and --timed-out describe a saved log.', {
      next: 'Add --log FILE, or leave them out.',
    });
  }
  const options = { ...flags, signal: cancelSignal(), onProgress: say };
  const { runSmoke } = await import('../../screening/smoke/smoke.ts');
  const result = await withStore((store) => runSmoke(store, options));
  print(command, result, (screen) => smokeReport(result.results, screen));
  process.exitCode = toExitCode(result.status);
}
