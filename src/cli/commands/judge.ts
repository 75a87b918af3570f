import { buffer } from 'node:stream/consumers';
import type { Command } from 'commander';
import { decodeText } from '../../evidence/text.ts';
import { replyReport } from '../../reports/terminal/staged.ts';
import { trialReport } from '../../reports/terminal/trial.ts';
import { EXIT_CODES } from '../flags/trial.ts';
import { cancelSignal, print } from '../terminal/output.ts';

export function addJudge(program: Command): void {
  program
    .command('judge')
    .description("judge a staged trial and lock its verdict, or reply to its agent's question")
    .argument('<id>', 'the id that stage printed, or the start of it')
    .option('--claim <json>', 'what the agent ended with, or - to read it from stdin')
    .action(async (id: string, flags: { claim?: string }, command: Command) => {
      const claim = flags.claim === '-' ? await readPasted() : flags.claim;
      const { judgeStaged } = await import('../../arena/match/by-hand.ts');
      const trial = await judgeStaged(id, { claim, signal: cancelSignal() });
      const reply = trial.state === 'staged' ? trial.questions.at(-1)?.reply?.text : undefined;
      print(command, { ...trial, reply }, (screen) =>
        reply ? replyReport(trial.id, reply, screen) : trialReport({ ...trial, steps: [], log: undefined }, screen),
      );
      process.exitCode = EXIT_CODES[trial.outcome];
    });
}

/** A summary often holds an apostrophe, which would end a quoted argument. */
async function readPasted(): Promise<string> {
  if (process.stdin.isTTY) process.stderr.write("Paste the agent's last message, then press Enter and Ctrl-D.\n");
  return decodeText(await buffer(process.stdin));
}
