import type { Assignment } from '../agent.ts';
import { readClaim } from '../claim.ts';
import { EventQueue } from '../event-queue.ts';
import type { Ending } from '../events.ts';
import { readRecording } from '../recording.ts';
import { quotes } from '../skill-reading.ts';
import { failureOf } from './failures.ts';
import { Hooks } from './hooks.ts';
import { reconcile } from './reconcile.ts';
import { readRollout } from './rollout.ts';
import type { Command } from './setup.ts';
import { Stream } from './stream.ts';
import { usageOf } from './usage.ts';

export const HOOK_NOTICE = 'hook';

export interface Execution extends Command {
  /** Where the rollouts will be, as seen from outside. */
  codexHome: string;
  /** Teaches the redactor the secrets as they are now, since a token can be refreshed at any moment. */
  learnSecrets(): void;
}

/** Runs `codex exec` to its end, and reports its steps and messages on the way. */
export async function execute(assignment: Assignment, execution: Execution): Promise<Ending> {
  const { machine, channel, redactor, timeoutMs } = assignment;
  const hooks = new Hooks();
  const stream = new Stream();
  const queue = new EventQueue(assignment);
  const { signal } = queue;

  // Done before any text is shortened, because half of a secret would no longer be recognised.
  const scrub = (text: string): string => {
    execution.learnSecrets();
    return redactor.text(text);
  };

  channel.on(HOOK_NOTICE, ([notice = '']) => queue.add(hooks.read(scrub(notice))));
  const onLine = (line: string): void => {
    const text = stream.read(scrub(line));
    if (text) void queue.add([{ type: 'message', text }]);
  };
  const options = { ...execution.options, timeoutMs, signal, onLine };
  const exit = await machine.run(execution.program, execution.args, options).finally(() => {
    channel.on(HOOK_NOTICE, async () => {});
    execution.learnSecrets();
    return queue.add([]);
  });

  const stderr = scrub(exit.stderr.toString());
  const rollout = readRollout(execution.codexHome, stream.threadId);
  const { results, complete } = reconcile(hooks, stream, rollout, stderr);
  await queue.add(results);
  signal.throwIfAborted();

  const failure = failureOf(exit, stream, stderr, timeoutMs);
  const { skill, unnamed } = assignment;
  // Left to itself, Codex loads a skill by reading its file, which a step that went unseen may have done.
  const conclusive = rollout.whole && !failure && (complete || !unnamed);
  return {
    failure,
    claim: failure ? undefined : readClaim(stream.lastMessage ?? ''),
    stepsComplete: complete,
    // A run that failed may not have got as far as loading it.
    skillLoaded: skill && (rollout.skillLoaded || (conclusive ? false : undefined)),
    descriptionWithheld: skill && unnamed && conclusive ? !quotes(rollout.skillList, skill.description) : undefined,
    model: rollout.model,
    // A script's counts are made up.
    usage: assignment.script ? undefined : usageOf(rollout, stream),
    compactions: rollout.file === undefined ? undefined : rollout.compactions,
    recording: assignment.compactAt === undefined ? undefined : readRecording(rollout.file, redactor),
    log: stream.log() + stderr,
  };
}
