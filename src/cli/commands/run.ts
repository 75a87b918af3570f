import { type Command, Option } from 'commander';
import type { Outcome } from '../../arena/judge/verdict.ts';
import type { MatchOptions } from '../../arena/match/options.ts';
import { matchReport } from '../../reports/terminal/match.ts';
import { LiveProgress } from '../../reports/terminal/progress.ts';
import { cancelSignal } from '../cancel.ts';
import { EXIT, print } from '../output.ts';
import { repeated, seconds, wholeNumber } from '../values.ts';

const EXIT_CODES: Record<Outcome, number> = {
  victory: EXIT.passed,
  defeat: EXIT.failed,
  error: EXIT.unclear,
  'not-applicable': EXIT.notApplicable,
};

type Flags = Omit<MatchOptions, 'source'> & Partial<Record<'skill' | 'card' | 'fault' | 'agent', string[]>>;

export function addRun(program: Command): void {
  program
    .command('run')
    .description('put a skill through cards, and judge what it does')
    .argument('<source>', "a skill's folder or SKILL.md, a folder of skills, a .zip or .skill, or a git URL")
    .optionsGroup('What to run:')
    .option('--skill <name>', 'only this skill of the source, by name or path (repeatable)', repeated)
    .option('--card <id>', 'only this card (repeatable)', repeated)
    .option('--fault <id>', 'plant this fault (repeatable)', repeated)
    .option('--args <text>', "the skill's arguments")
    .option('--trials <n>', 'trials per card (default: 1)', wholeNumber(1, 1000))
    .option('--seed <n>', "the first trial's seed (default: 1)", wholeNumber(0, 2 ** 48))
    .optionsGroup('Who runs it:')
    .option('--agent <name>', 'dummy (the default) or codex (repeatable)', repeated)
    .option('--model <name>', "the model (default: the agent's own)")
    .option('--base-url <url>', "a model server to use instead of the agent's own")
    .option('--script <name>', "replace the model with one of the card's scripts")
    .option('--agent-command <cmd>', 'any program as the agent')
    .optionsGroup('Your own repository or task:')
    .option('--repo <dir>', 'work in a clone of this repository')
    .option('--task <text>', 'what the agent is asked to do')
    .option('--test <cmd>', 'the command that runs the tests')
    .option('--setup <cmd>', 'run once in the clone, with the network')
    .option('--must-pass <test>', 'a test that the task must turn green (repeatable)', repeated)
    .option('--editable <glob>', 'tests that the task may change (repeatable)', repeated)
    .optionsGroup('Limits and isolation:')
    .option('--jobs <n>', 'trials at a time', wholeNumber(1, 256))
    .option('--timeout <s>', "seconds for an agent's run, or for one command of the dummy's", seconds)
    .option('--test-timeout <s>', "seconds for one of the judge's test runs", seconds)
    .option('--env <name>', 'pass this variable in (repeatable)', repeated)
    .option('--expose <path>', 'make this path readable in the sandbox (repeatable)', repeated)
    .addOption(
      new Option('--isolation <mode>', 'none runs without a sandbox').choices(['auto', 'none']).default('auto'),
    )
    .optionsGroup('Output:')
    .option('--keep', 'leave each workspace to look at')
    .action(run);
}

async function run(source: string, { skill, card, fault, agent, ...flags }: Flags, command: Command): Promise<void> {
  const signal = cancelSignal();
  const { runMatch } = await import('../../arena/match/match.ts');
  const progress = new LiveProgress(process.stderr);
  const match = await runMatch({
    ...flags,
    source,
    skills: skill,
    cards: card,
    faults: fault,
    agents: agent,
    signal,
    onProgress: (event) => progress.update(event),
  }).finally(() => progress.stop());
  print(command, match, (screen) => matchReport(match, screen));
  process.exitCode = EXIT_CODES[match.outcome];
}
