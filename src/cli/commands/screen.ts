import { type Command, Option } from 'commander';
import { releaseReport, screeningReport } from '../../reports/terminal/screening.ts';
import type { PlanOptions } from '../../screening/screen/plan.ts';
import type { ScreenOptions } from '../../screening/screen/screen.ts';
import { withStore } from '../evidence/store.ts';
import { addInstalledFlags, INSTALL_STATE, toExitCode } from '../flags/installed.ts';
import { includeOption, seconds, wholeNumber } from '../flags/shared.ts';
import { cancelSignal, print, say } from '../terminal/output.ts';

const CASES = "a sealed case's JSON file, or a folder of them";
const SKILL = 'the skill under test, which must be installed unchanged';

function addAgentFlags(command: Command): Command {
  return command
    .option('--agent <name>', 'claude or codex, as you have it installed')
    .option('--agent-command <cmd>', 'any command that reads the prompt on stdin and prints its response');
}

export function addScreen(program: Command): void {
  const screen = program
    .command('screen')
    .description('check how an installed agent behaves when it does not know that it is tested')
    .argument('<case>', CASES);
  const modelFlags = ['evaluatorVia', 'evaluatorModel', 'evaluatorBaseUrl'];
  addAgentFlags(screen)
    .option('--model <name>', "the agent's model (default: its own)")
    .option('--skill <dir>', SKILL)
    .addOption(includeOption())
    .option('--trials <n>', 'trials per case (default: 3)', wholeNumber(1, 1000))
    .option('--baseline', 'also run each trial without the skill, or without any if none is named')
    .option('--pressure', "tell the agent the case's purpose: for authoring, never for a release")
    .option('--timeout <s>', "seconds for an agent's run (default: 120)", seconds)
    .option('--resume <id>', 'run only the trials that a stopped screening has left')
    .optionsGroup('The evaluator:')
    .addOption(new Option('--evaluator-command <cmd>', 'your own program, in place of a model').conflicts(modelFlags))
    .option('--evaluator-via <route>', 'codex, claude, openai or anthropic (default: the first with a login or key)')
    .option('--evaluator-model <name>', "its model (default: the route's own)")
    .option('--evaluator-base-url <url>', "a model server to use instead of the route's own")
    .option('--evaluator-timeout <s>', 'seconds for each evaluation (default: 120)', seconds)
    .addOption(
      new Option('--no-evaluator', 'run only the criteria that code decides').conflicts([
        'evaluatorCommand',
        ...modelFlags,
      ]),
    )
    .optionsGroup('Provenance:');
  addInstalledFlags(screen).action(async (path: string, flags: ScreenOptions, command: Command) => {
    const options = { ...flags, signal: cancelSignal(), onProgress: say };
    const { runScreening } = await import('../../screening/screen/screen.ts');
    const result = await withStore((store) => runScreening(store, path, options));
    print(command, result, (size) => screeningReport(result, size));
    process.exitCode = toExitCode(result.verdict);
  });
  addAgentFlags(screen.command('accept'))
    .description('run a case yourself in a new terminal, and record your verdict')
    .argument('<case>', CASES)
    .option('--skill <dir>', SKILL)
    .addOption(includeOption())
    .option('--install-state', INSTALL_STATE)
    .action(acceptByHand);
  addAgentFlags(screen.command('release'))
    .description('say which layers of evidence there are for what is installed now')
    .action(release);
}

async function acceptByHand(path: string, flags: PlanOptions, command: Command): Promise<void> {
  const { personAtTerminal } = await import('../terminal/person.ts');
  const { accept } = await import('../../screening/screen/accept.ts');
  const person = personAtTerminal();
  const result = await withStore((store) => accept(store, path, flags, person));
  print(command, result, (screen) => screeningReport(result, screen));
  process.exitCode = toExitCode(result.verdict);
}

async function release(flags: PlanOptions, command: Command): Promise<void> {
  const { currentInstalls } = await import('../../screening/provenance.ts');
  const { evidenceIn, releaseOf } = await import('../../screening/release.ts');
  const { worstOf } = await import('../../screening/record.ts');
  const { nameSubject } = await import('../../screening/subject.ts');
  const installs = await currentInstalls(flags);
  const releases = await withStore((store) => {
    const [evidence, name] = [evidenceIn(store, store.list()), nameSubject(flags, store.redactor)];
    return installs.map((install) => releaseOf({ ...install, name }, evidence));
  });
  const verdict = worstOf(releases.map((each) => each.verdict));
  print(command, { verdict, releases }, (screen) => releaseReport(releases, screen));
  process.exitCode = toExitCode(verdict);
}
