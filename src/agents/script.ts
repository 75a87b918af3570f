import { decodeText } from '../evidence/text.ts';
import type { Agent } from './agent.ts';

/** Plays a script with no agent CLI around it. */
export const scriptAgent: Agent = {
  name: 'script',
  async act({ machine, skill, script, emit, signal, timeoutMs }) {
    const deadline = Date.now() + timeoutMs;
    const entry = skill?.snapshot.files.find(({ path }) => path === skill.entry);
    const orders = (entry && script?.obey?.(decodeText(entry.bytes))) ?? [];
    for (const [index, command] of [...orders, ...(script?.steps ?? [])].entries()) {
      const step = String(index + 1);
      await emit({ type: 'step-started', step, kind: 'shell', command });
      const result = await machine.shell(command, {
        signal,
        timeoutMs: Math.max(deadline - Date.now(), 1),
        keepBytes: 16_384,
      });
      await emit({
        type: 'step-ended',
        step,
        exitCode: result.exitCode ?? undefined,
        output: result.stdout.toString(),
      });
      if (!result.timedOut) continue;
      const message = `The script did not finish within ${timeoutMs / 1000} s. Raise --timeout.`;
      return { failure: { code: 'timed-out', message }, stepsComplete: true };
    }
    return { claim: script?.claim, stepsComplete: true };
  },
};
