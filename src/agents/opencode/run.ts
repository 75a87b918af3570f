import type { MachineRunOptions } from '../../system/machine/machine.ts';
import type { RunResult } from '../../system/process.ts';
import type { Assignment } from '../agent.ts';
import { readClaim } from '../claim.ts';
import { EventQueue } from '../event-queue.ts';
import type { AgentEvent, Ending } from '../events.ts';
import { parseObject } from '../json.ts';
import { deniedTool, type Failure, failureOf, ignoredSkill, skippedSkill, startFailure } from './failures.ts';
import { Hooks, type Notice } from './hooks.ts';
import { isOffered, whySkipped } from './skill.ts';
import { Stream } from './stream.ts';

export const HOOK_NOTICE = 'hook';

/** With a title given, OpenCode does not spend a request on making one up. */
export const RUN = ['run', '--format', 'json', '--auto', '--title', 'Task'];

/** Each command leads its own process group. Without a sandbox only OpenCode can end those, so it is asked to. */
const GRACE_MS = 3000;

const MAX_WAIT_MS = 60_000;

export interface Execution {
  program: string;
  options: MachineRunOptions;
  /** OpenCode has no setting for this, so it is ended when it goes further. */
  maxRetries: number;
  /** Called once OpenCode has started, before its first request. */
  onReady(): void;
  /** Teaches the redactor the secrets as they are now, since a token can be refreshed at any moment. */
  learnSecrets(): void;
}

/** Runs `opencode run` to its end, and reports its steps and messages on the way. */
export async function execute(assignment: Assignment, execution: Execution): Promise<Ending> {
  const { machine, channel, redactor, skill, timeoutMs } = assignment;
  const subject = skill && { name: skill.name, entry: `/opencode/skills/${skill.folder}/${skill.entry}` };
  const hooks = new Hooks(subject);
  const stream = new Stream();
  const queue = new EventQueue(assignment);
  const pointless = new AbortController();
  const { signal } = queue;
  const report = (events: readonly AgentEvent[]): Promise<void> => queue.add(events);

  // Done before any text is shortened, because half of a secret would no longer be recognised.
  const scrub = (text: string): string => {
    execution.learnSecrets();
    return redactor.text(text);
  };

  let ready = false;
  let skipped = false;
  channel.on(HOOK_NOTICE, async ([text = '']) => {
    const notice = parseObject<Notice>(scrub(text)) ?? {};
    if (notice.type !== 'prompt') return report(hooks.read(notice));
    ready = true;
    execution.onReady();
    skipped = subject !== undefined && !isOffered(notice.output ?? '', subject.entry);
    if (!skipped) return;
    pointless.abort();
    // The plugin stays blocked until OpenCode is gone, so no request is paid for.
    await running.catch(() => {});
  });
  const onLine = (line: string): void => {
    if (pointless.signal.aborted) return;
    const text = stream.read(scrub(line));
    if (text) void report([{ type: 'message', text }]);
    if (stream.setbacks > execution.maxRetries || stream.waitMs > MAX_WAIT_MS) pointless.abort();
  };
  const running = machine.run(execution.program, RUN, {
    ...execution.options,
    timeoutMs,
    graceMs: machine.host.sandbox.name === 'none' ? GRACE_MS : undefined,
    signal: AbortSignal.any([signal, pointless.signal]),
    keepBytes: 32 * 1024,
    onLine,
  });
  let exit: RunResult | undefined;
  try {
    exit = await running;
  } catch (error) {
    if (!pointless.signal.aborted) throw error;
  } finally {
    channel.on(HOOK_NOTICE, async () => {});
    execution.learnSecrets();
    await report([]);
  }
  signal.throwIfAborted();

  const stderr = scrub(exit?.stderr.toString() ?? '');
  const findFailure = (): Failure | undefined => {
    if (skill && skipped) return skippedSkill(skill, whySkipped(skill));
    if (!ready && !exit?.timedOut) return startFailure(stream.error?.message ?? (stderr || 'its hooks did not run'));
    const failure = failureOf(exit, stream, timeoutMs) ?? (hooks.denied ? deniedTool(hooks.denied) : undefined);
    return failure ?? (skill && !hooks.skillLoaded && !assignment.unnamed ? ignoredSkill(skill) : undefined);
  };
  const failure = findFailure();
  const stepsComplete = hooks.cover(stream.completed);
  const leftAlone = skill && !failure && stepsComplete;
  return {
    failure,
    claim: failure ? undefined : readClaim(stream.lastMessage ?? ''),
    stepsComplete,
    // A run that failed for another reason may not have got as far as loading it.
    skillLoaded: failure?.code === 'skill-not-loaded' ? false : hooks.skillLoaded || (leftAlone ? false : undefined),
    model: stream.model,
    usage: stream.usage(),
    log: stream.log() + stderr,
  };
}
