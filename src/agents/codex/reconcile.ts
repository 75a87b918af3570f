import { simpleCommands } from '../../system/simple-commands.ts';
import type { Call } from '../cli/hooks.ts';
import type { StepResult } from '../events.ts';
import type { Hooks } from './hooks.ts';
import type { Rollout } from './rollout.ts';
import type { Stream } from './stream.ts';

export interface Reconciled {
  results: StepResult[];
  complete: boolean;
}

const TURNED_DOWN: Partial<Record<Call['kind'], RegExp>> = {
  shell: /Rejected\(|reject command|login shell is disabled|apply_patch verification failed/,
  edit: /apply_patch verification failed|patch rejected/,
};

/** Checks the hooks against Codex's two other records, neither of which is complete by itself. */
export function reconcile(hooks: Hooks, stream: Stream, rollout: Rollout, stderr: string): Reconciled {
  const streamed = [...stream.commands.values()].map((line) => simpleCommands(line)[0]?.at(-1));
  const complaints = [stderr, ...rollout.outputs];
  const executions = [...rollout.executions];
  const results = hooks.calls.flatMap((call, index): StepResult[] => {
    // Where an id repeats, an execution belongs to the call that ended.
    const rival = !call.ended && hooks.calls.slice(index + 1).some(({ id }) => id === call.id);
    const found = rival ? -1 : executions.findIndex(({ callId }) => callId === call.id);
    if (found !== -1) {
      const exitCode = executions.splice(found, 1)[0]?.exitCode;
      return exitCode === undefined ? [] : [{ type: 'step-result', step: call.step, exitCode }];
    }
    // In code mode a refusal doesn't name its call, so it goes to one that left no trace of running.
    const ran = call.ended || !rollout.whole || (call.kind === 'shell' && streamed.includes(call.input));
    const refused = !ran && complaints.some((text) => TURNED_DOWN[call.kind]?.test(text));
    return refused ? [{ type: 'step-result', step: call.step, refused }] : [];
  });
  const unseen =
    !hooks.sawAll(executions.map(({ callId }) => callId)) ||
    streamed.length > hooks.calls.filter(({ kind }) => kind === 'shell').length;
  return { results, complete: rollout.whole && !rollout.typed && !unseen };
}
