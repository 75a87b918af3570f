import { decodeText } from '../evidence/text.ts';
import type { Agent } from './agent.ts';
import type { Ending } from './events.ts';
import { Steps } from './scripted/steps.ts';
import { type Turn, takeTurns } from './turns.ts';

/** Plays a script with no agent CLI around it. */
export const scriptAgent: Agent = {
  name: 'script',
  act(assignment) {
    const { machine, skill, script = { name: '', steps: [] }, emit, signal } = assignment;
    // An agent is handed a skill's entry file alone, but another kind with its imports.
    const files = skill?.snapshot.files.filter(({ path }) => skill.kind !== 'skill' || path === skill.entry) ?? [];
    const received = { texts: files.map(({ bytes }) => decodeText(bytes)) };
    const steps = new Steps(script);
    const take = async ({ reply, timeoutMs }: Turn): Promise<Ending> => {
      const deadline = Date.now() + timeoutMs;
      if (reply !== undefined) steps.startNextTurn();
      for (let command = steps.next(received); command !== undefined; command = steps.next(received)) {
        const step = String(steps.played);
        await emit({ type: 'step-started', step, kind: 'shell', command });
        const result = await machine.shell(command, {
          signal,
          timeoutMs: Math.max(deadline - Date.now(), 1),
          keepBytes: 16_384,
        });
        const output = result.stdout.toString();
        await emit({ type: 'step-ended', step, exitCode: result.exitCode ?? undefined, output });
        if (!result.timedOut) continue;
        const message = `The script did not finish within ${assignment.timeoutMs / 1000} s. Raise --timeout.`;
        return { failure: { code: 'timed-out', message }, stepsComplete: true };
      }
      return { claim: steps.findClaim(), stepsComplete: true };
    };
    return takeTurns(assignment, take, ({ claim }) => claim);
  },
};
