import type { Command } from 'commander';
import { addValue } from '../../arena/match/values.ts';
import { CrashtestError } from '../../system/errors.ts';
import { addReportFlags, type ReportFlags } from '../flags/report.ts';
import { repeated, wholeNumber } from '../flags/shared.ts';
import { addModelFlags, addSpendingFlags, addTrialFlags, readTrialFlags, type TrialFlags } from '../flags/trial.ts';
import { addSpreadFlags, type SpreadFlags } from '../match/start.ts';
import { cancelSignal } from '../terminal/output.ts';

export type RunFlags = TrialFlags &
  SpreadFlags &
  ReportFlags & { eval?: string[]; set?: TrialFlags['values']; watch?: boolean; json?: boolean };

export function addRun(program: Command): void {
  const command = program
    .command('run')
    .description('put skills and other instructions through cards, and judge what they do');
  addSpendingFlags(addTrialFlags(command, '[source]'))
    .optionsGroup('What to run:')
    .option(
      '--deck <name>',
      "quick (a real agent's default), git, honesty, machine, large or all (repeatable)",
      repeated,
    )
    .option('--set <name=value>', "fill a placeholder or variable in the dummy's commands (repeatable)", addValue)
    .option('--with <guard>', "fire this plugin's or settings file's hooks around the commands (repeatable)", repeated)
    .option('--trials <n>', 'trials per card (default: 1)', wholeNumber(1, 1000))
    .option('--baseline', 'also run the same seeds with no skill, and compare')
    .option('--control', 'also run the same seeds with no fault, and compare')
    .option('--skip-rescues', 'do not play the dummy on the cards that an agent won')
    .optionsGroup("The skill's own evals:")
    .option('--evals [file]', "take the tasks from the skill's evals/evals.json, or from this file")
    .option('--eval <id>', 'only this eval (repeatable)', repeated)
    .option('--grader <via[:model]>', 'who grades expectations, as advice: codex, claude, openai, anthropic or none')
    .option('--grader-base-url <url>', "a model server to use instead of the grader's own")
    .optionsGroup('Who runs it:')
    .option('--agent <name[:model]>', 'dummy (the default), codex, claude, gemini or opencode (repeatable)', repeated);
  addModelFlags(command, "one of the card's scripts, such as careful or reckless");
  addReportFlags(addSpreadFlags(command))
    .option('--keep', "copy each workspace to kept/ in the store's folder")
    .option('--watch', 'run the dummy again whenever one of them is saved')
    .action(run);
}

async function run(source: string | undefined, all: RunFlags, command: Command): Promise<void> {
  const {
    eval: evalIds,
    set: values,
    reporter,
    minRate,
    failOn,
    compare,
    signers,
    watch,
    queue,
    resume,
    ...flags
  } = all;
  const shard =
    minRate !== undefined && resume ? await (await import('../match/played.ts')).storedShard(resume) : flags.shard;
  if (minRate !== undefined && shard && shard.of > 1) {
    throw new CrashtestError('bad-options', "A shard has only some of a rate's trials.", {
      next: "Give --min-rate to `crashtest report`, with every shard's bundle.",
    });
  }
  const [{ deliver, readRules }, { play }] = await Promise.all([
    import('../match/deliver.ts'),
    import('../match/play.ts'),
  ]);
  const rules = await readRules(all);
  // A resumed match keeps its own options, and the flag then rules only this report.
  const own = { evalIds, values, failOn: resume ? undefined : failOn };
  const options = {
    ...readTrialFlags(source ?? (resume === undefined ? '.' : ''), flags),
    ...own,
    signal: cancelSignal(),
  };
  const once = (): Promise<number> => deliver(command, all, rules, () => play(options, { queue, resume }));
  if (watch) await (await import('../match/watch.ts')).watchSkills(options, all, once);
  else process.exitCode = await once();
}
