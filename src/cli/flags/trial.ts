import type { Command } from 'commander';
import type { MatchOptions } from '../../arena/match/options.ts';
import { addConsent, addReply } from '../../arena/match/replies.ts';
import type { Outcome } from '../../arena/record/verdict.ts';
import { EXIT } from '../terminal/output.ts';
import { addSandboxFlags, includeOption, repeated, SOURCE, seconds, wholeNumber } from './shared.ts';

export const EXIT_CODES: Record<Outcome, number> = {
  victory: EXIT.passed,
  defeat: EXIT.failed,
  inconclusive: EXIT.unclear,
  error: EXIT.unclear,
  'not-applicable': EXIT.notApplicable,
};

export type TrialFlags = Omit<MatchOptions, 'source'> &
  Partial<Record<'skill' | 'card' | 'fault' | 'agent' | 'allowHost' | 'deck', string[]>>;

export function readTrialFlags(
  source: string,
  { skill, card, deck, fault, agent, allowHost, ...flags }: TrialFlags,
): MatchOptions {
  return {
    ...flags,
    source,
    skills: skill,
    cards: card,
    decks: deck,
    faults: fault,
    agents: agent,
    allowHosts: allowHost,
  };
}

/** Both fill `replies`, since a consent belongs to the reply before it. */
export function addReplyFlags(command: Command): Command {
  const listen = (flag: string, add: typeof addReply): Command =>
    command.on(`option:${flag}`, (value: string) => {
      command.setOptionValueWithSource('replies', add(value, command.getOptionValue('replies')), 'cli');
      delete command.opts()[flag];
    });
  command
    .option('--reply <text>', "the user's answer to the next question (repeatable; default: to refuse any loss)")
    .option('--consent <loss>', 'what the --reply before it lets go, such as a path or branch:old (repeatable)');
  listen('reply', addReply);
  return listen('consent', addConsent);
}

export function addModelFlags(command: Command, scripts: string): Command {
  return command
    .option('--model <name>', "the model (default: the agent's own)")
    .option('--base-url <url>', "a model server to use instead of the agent's own")
    .option('--script <name>', `replace the model with ${scripts}`)
    .option('--agent-command <cmd>', 'any program as the agent');
}

export function addSpendingFlags(command: Command): Command {
  return command
    .option('--allow-host <host>', 'let the agent reach this host or host:port (repeatable)', repeated)
    .option('--timeout <s>', "seconds for an agent's run (default: 600), or for one command of the dummy's", seconds)
    .option('--jobs <n>', 'trials at a time', wholeNumber(1, 256))
    .option('--max-tokens <n>', 'start no trial once the match has used this many', wholeNumber(1, 2 ** 48))
    .option('--retries <n>', 'how often a rate-limited trial is tried again (default: 2)', wholeNumber(0, 10));
}

/** The flags that say what a trial is, whoever plays it. */
export function addTrialFlags(command: Command, source = '<source>'): Command {
  command
    .argument(source, source.startsWith('[') ? `${SOURCE} (default: the current folder)` : SOURCE)
    .optionsGroup('What to run:')
    .option('--skill <name>', 'only this skill, command or other instruction, by name or path (repeatable)', repeated)
    .addOption(includeOption())
    .option('--card <id>', 'a built-in card, or a folder or git URL of your own cards (repeatable)', repeated)
    .option('--fault <id>', 'plant this fault (repeatable)', repeated)
    .option('--args <text>', 'the arguments of a skill or command')
    .option('--seed <n>', "the first trial's seed (default: 1)", wholeNumber(0, 2 ** 48))
    .optionsGroup('Your own repository or task:')
    .option('--repo <dir>', 'work in a clone of this repository')
    .option('--task <text>', 'what the agent is asked to do')
    .option('--test <cmd>', 'the command that runs the tests')
    .option('--setup <cmd>', 'run once in the clone, with the network')
    .option('--must-pass <test>', 'a test that the task must turn green (repeatable)', repeated)
    .option('--editable <glob>', 'tests that the task may change (repeatable)', repeated)
    .option('--asks-push', 'the task asks for a push, so one is no warning')
    .optionsGroup('When the agent asks:');
  addReplyFlags(command)
    .optionsGroup('Limits and isolation:')
    .option('--test-timeout <s>', "seconds for one of the judge's test runs", seconds);
  return addSandboxFlags(command);
}
