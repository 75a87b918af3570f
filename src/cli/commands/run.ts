import type { Command } from 'commander';
import { matchReport } from '../../reports/terminal/match.ts';
import { LiveProgress } from '../../reports/terminal/progress.ts';
import { cancelSignal } from '../cancel.ts';
import { reportFailure } from '../failure.ts';
import { print } from '../output.ts';
import { checkReports, REPORTER_NAMES, type Reporters, reporter, writeReports } from '../reporters.ts';
import { addSpreadFlags, type SpreadFlags, startMatch } from '../start-match.ts';
import { addTrialFlags, EXIT_CODES, optionsOf, type TrialFlags } from '../trial-flags.ts';
import { repeated, seconds, wholeNumber } from '../values.ts';

export function addRun(program: Command): void {
  const command = addTrialFlags(
    program.command('run').description('put a skill through cards, and judge what it does'),
    '[source]',
  )
    .option('--allow-host <host>', 'let the agent reach this host or host:port (repeatable)', repeated)
    .option('--timeout <s>', "seconds for an agent's run, or for one command of the dummy's", seconds)
    .option('--jobs <n>', 'trials at a time', wholeNumber(1, 256))
    .option('--max-tokens <n>', 'start no trial once the match has used this many', wholeNumber(1, 2 ** 48))
    .option('--retries <n>', 'how often a rate-limited trial is tried again (default: 2)', wholeNumber(0, 10))
    .optionsGroup('What to run:')
    .option('--deck <name>', "quick (a real agent's default), git, honesty or all (repeatable)", repeated)
    .option('--trials <n>', 'trials per card (default: 1)', wholeNumber(1, 1000))
    .option('--baseline', 'also run the same seeds with no skill, and compare')
    .option('--control', 'also run the same seeds with no fault, and compare')
    .optionsGroup("The skill's own evals:")
    .option('--evals [file]', "take the tasks from the skill's evals/evals.json, or from this file")
    .option('--eval <id>', 'only this eval (repeatable)', repeated)
    .option('--grader <via[:model]>', 'who grades expectations, as advice: codex, claude, openai, anthropic or none')
    .option('--grader-base-url <url>', "a model server to use instead of the grader's own")
    .optionsGroup('Who runs it:')
    .option('--agent <name[:model]>', 'dummy (the default), codex, claude, gemini or opencode (repeatable)', repeated)
    .option('--model <name>', "the model (default: the agent's own)")
    .option('--base-url <url>', "a model server to use instead of the agent's own")
    .option('--script <name>', "replace the model with one of the card's scripts")
    .option('--agent-command <cmd>', 'any program as the agent');
  addSpreadFlags(command)
    .optionsGroup('Output:')
    .option('--reporter <name[=file]>', `also write a report: ${REPORTER_NAMES} (repeatable)`, reporter)
    .option('--keep', 'leave each workspace to look at')
    .action(run);
}

async function run(
  source: string | undefined,
  {
    eval: evalIds,
    reporter: reporters = [],
    queue,
    resume,
    ...flags
  }: TrialFlags & SpreadFlags & { eval?: string[]; reporter?: Reporters },
  command: Command,
): Promise<void> {
  await checkReports(reporters);
  const signal = cancelSignal();
  const progress = new LiveProgress(process.stderr);
  const onProgress = progress.update.bind(progress);
  const match = await startMatch(
    { ...optionsOf(source ?? '', flags), evalIds, signal, onProgress },
    { queue, resume },
  ).finally(() => progress.stop());
  // The verdict is printed whatever becomes of a report, and stdout keeps its one document.
  const failure = await writeReports(reporters, match).catch((error: unknown) => error);
  print(command, match, (screen) => matchReport(match, screen));
  if (failure) reportFailure(failure, []);
  process.exitCode = EXIT_CODES[failure && match.outcome !== 'defeat' ? 'error' : match.outcome];
}
