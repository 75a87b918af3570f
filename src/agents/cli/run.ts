import type { MachineRunOptions } from '../../system/machine/machine.ts';
import type { RunResult } from '../../system/process.ts';
import type { Assignment } from '../agent.ts';
import type { AgentEvent } from '../events.ts';
import type { Setup } from './adapter.ts';
import { HOOK_NOTICE } from './hooks.ts';

/** Each command leads its own process group. Without a sandbox only the CLI can end those, so it is asked to. */
const GRACE_MS = 3000;

export interface Command
  extends Pick<MachineRunOptions, 'env' | 'stdin' | 'holdStdin' | 'onStart' | 'graceMs' | 'timeoutMs'> {
  args: readonly string[];
  /** All that it may reach. Without them it has no network. */
  urls?: readonly string[];
}

/** Ends the CLI, and resolves once it is gone. */
type Stop = () => Promise<unknown>;

/** Takes a scrubbed line of output, or a hook's scrubbed notice, and gives the events in it. */
interface Reader<Events> {
  read(text: string, stop: Stop): Events;
}

export interface Exit extends Pick<RunResult, 'exitCode' | 'timedOut'> {
  /** A reader ended it. */
  stopped: boolean;
  /** Scrubbed. */
  stderr: string;
  timeoutMs: number;
}

/** Runs a CLI in the machine to its end. In a trial, it reports the events on the way. */
export async function runCli(
  job: Assignment | Pick<Assignment, 'machine' | 'timeoutMs' | 'signal'>,
  { launcher, scrub }: Setup,
  { args, urls, ...options }: Command,
  output: Reader<AgentEvent[]>,
  hooks?: Reader<AgentEvent[] | Promise<AgentEvent[]>>,
): Promise<Exit> {
  const { machine, timeoutMs } = job;
  const trial = 'emit' in job ? job : undefined;
  const [stopper, broken] = [new AbortController(), new AbortController()];
  const signal = AbortSignal.any([job.signal, broken.signal]);
  const stop: Stop = () => {
    stopper.abort();
    return running.catch(() => {});
  };

  // Hooks and output arrive independently, and their events are stored one at a time.
  let stored = Promise.resolve();
  const report = (events: readonly AgentEvent[]): Promise<void> => {
    stored = stored.then(() => trial && emitAll({ ...trial, signal }, events)).catch((error) => broken.abort(error));
    return stored;
  };
  if (hooks) trial?.channel.on(HOOK_NOTICE, async ([text = '']) => report(await hooks.read(scrub(text), stop)));

  const [program = '', ...leading] = launcher.command;
  const running: Promise<RunResult> = machine.run(program, [...leading, ...args], {
    expose: launcher.expose,
    mounts: launcher.mounts,
    network: urls && { endpoints: urls },
    timeoutMs,
    graceMs: machine.host.sandbox.name === 'none' ? GRACE_MS : undefined,
    signal: AbortSignal.any([signal, stopper.signal]),
    keepBytes: 32 * 1024,
    ...options,
    onLine(line) {
      if (!stopper.signal.aborted) void report(output.read(scrub(line), stop));
    },
  });
  let result: RunResult | undefined;
  try {
    result = await running;
  } catch (error) {
    if (!stopper.signal.aborted) throw error;
  } finally {
    trial?.channel.on(HOOK_NOTICE, async () => {});
    await stored;
  }
  signal.throwIfAborted();
  const { exitCode = null, timedOut = false, stderr = '' } = result ?? {};
  return { exitCode, timedOut, stopped: !result, stderr: scrub(stderr.toString()), timeoutMs };
}

export async function emitAll(assignment: Assignment, events: readonly AgentEvent[]): Promise<void> {
  for (const event of events) {
    assignment.signal.throwIfAborted();
    await assignment.emit(event);
  }
}
