import type { Assignment } from '../agent.ts';
import { readClaim } from '../claim.ts';
import type { Failure } from '../events.ts';
import { type Turn, takeTurns } from '../turns.ts';
import type { Exit } from './run.ts';
import type { Transcript } from './transcript.ts';

/** Runs a CLI once for each turn of one conversation. Gives the last exit, with the error output of them all. */
export function runTurns(
  assignment: Assignment,
  transcript: Transcript,
  run: (turn: Turn) => Promise<Exit>,
  findFailure: (exit: Exit) => Failure | undefined,
): Promise<Exit> {
  let stderr = '';
  return takeTurns(
    assignment,
    async (turn) => {
      if (turn.reply !== undefined) transcript.startNextTurn();
      const exit = await run(turn);
      stderr += exit.stderr;
      return { ...exit, stderr };
    },
    (exit) => (findFailure(exit) ? undefined : readClaim(transcript.lastMessage ?? '')),
  );
}
