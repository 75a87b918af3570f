import type { MachineRunOptions } from '../../system/machine/machine.ts';
import type { RunResult } from '../../system/process.ts';
import type { Assignment } from '../agent.ts';
import { readClaim } from '../claim.ts';
import { EventQueue } from '../event-queue.ts';
import type { AgentEvent, Ending } from '../events.ts';
import { failureOf } from './failures.ts';
import { Hooks } from './hooks.ts';
import { Stream } from './stream.ts';

export const HOOK_NOTICE = 'hook';

/** Each command leads its own process group. Without a sandbox only Gemini CLI can end those, so it is asked to. */
const GRACE_MS = 3000;

export interface Execution {
  command: readonly string[];
  options: MachineRunOptions;
  /** What Gemini CLI calls the skill under test. */
  skillName: string | undefined;
  /** Tries at one model request. */
  attempts: number;
  /** Teaches the redactor the secrets as they are now, since a token can be refreshed at any moment. */
  learnSecrets(): void;
}

/** Runs Gemini CLI to its end, and reports its steps and messages on the way. */
export async function execute(assignment: Assignment, execution: Execution): Promise<Ending> {
  const { machine, channel, redactor, timeoutMs } = assignment;
  const scrub = (text: string): string => {
    execution.learnSecrets();
    return redactor.text(text);
  };
  const hooks = new Hooks();
  const stream = new Stream(scrub);
  const queue = new EventQueue(assignment);
  const retrying = new AbortController();
  const { signal } = queue;
  const report = (events: readonly AgentEvent[]): Promise<void> => queue.add(events);
  const say = (text: string | undefined): Promise<void> => report(text ? [{ type: 'message', text }] : []);

  const onLine = (line: string): void => {
    if (retrying.signal.aborted) return;
    const { message, outcome, retryAfter = 0 } = stream.read(line);
    void say(message);
    if (outcome?.status === 'denied') void report(hooks.refuse(outcome));
    // When it chooses the model itself, it ignores the limit in its settings.
    if (retryAfter >= execution.attempts) retrying.abort();
  };

  channel.on(HOOK_NOTICE, ([notice = '']) => report(hooks.read(scrub(notice))));
  let exit: RunResult | undefined;
  try {
    // Retries show only in the error output, which is needed as it comes.
    exit = await machine.run('/bin/sh', ['-c', 'exec "$@" 2>&1', 'sh', ...execution.command], {
      ...execution.options,
      timeoutMs,
      graceMs: machine.host.sandbox.name === 'none' ? GRACE_MS : undefined,
      signal: AbortSignal.any([signal, retrying.signal]),
      keepBytes: 4096,
      onLine,
    });
  } catch (error) {
    if (!retrying.signal.aborted) throw error;
  } finally {
    channel.on(HOOK_NOTICE, async () => {});
    await say(stream.flush());
  }
  signal.throwIfAborted();

  // All that is left there is what the sandbox said.
  if (exit?.stderr.length) stream.read(exit.stderr.toString());
  const failure = failureOf(exit, stream, timeoutMs);
  const { skillName } = execution;
  const loaded = skillName !== undefined && hooks.activated.has(skillName.toLowerCase());
  return {
    failure,
    claim: failure ? undefined : readClaim(stream.lastMessage ?? ''),
    stepsComplete: hooks.cover(stream.outcomes),
    // A run that failed may not have got as far as loading it.
    skillLoaded: loaded || (skillName === undefined || failure ? undefined : false),
    model: stream.model,
    usage: stream.usage,
    log: stream.log(),
  };
}
