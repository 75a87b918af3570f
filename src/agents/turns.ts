import type { Assignment } from './agent.ts';
import type { Claim } from './claim.ts';

export interface Turn {
  /** What the user said to the last question. Left out in the first turn. */
  reply: string | undefined;
  /** What is left of the assignment's time. */
  timeoutMs: number;
}

/** Plays one turn after another while each ends in a question that the user replies to. Gives the last one's result. */
export async function takeTurns<T>(
  assignment: Assignment,
  take: (turn: Turn) => Promise<T>,
  findClaim: (result: T) => Claim | undefined,
): Promise<T> {
  const turn: Turn = { reply: undefined, timeoutMs: assignment.timeoutMs };
  while (true) {
    const deadline = Date.now() + turn.timeoutMs;
    const result = await take({ ...turn });
    turn.timeoutMs = Math.max(deadline - Date.now(), 1);
    const claim = findClaim(result);
    turn.reply = claim?.status === 'question' ? await assignment.askUser?.(claim.summary) : undefined;
    if (turn.reply === undefined) return result;
  }
}
