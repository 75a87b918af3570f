import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn, spawnSync } from 'node:child_process';
import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { Server } from 'node:net';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { CrashtestError, codeOf, messageOf } from './errors.ts';
import { BoundedOutput, lineSplitter } from './output.ts';

export type Env = Record<string, string>;

export interface Pipes {
  stdin: Writable;
  stdout: Readable;
}

export interface RunOptions {
  cwd?: string | undefined;
  /** The child's whole environment: nothing is inherited. */
  env: Env;
  /** Written to stdin, which is then closed. Without it, stdin is empty. */
  stdin?: Uint8Array | string | undefined;
  /** Leaves stdin open after writing, for a server that quits when it closes. */
  holdStdin?: boolean | undefined;
  /** For a conversation with a child whose stdin is held. */
  onStart?: ((pipes: Pipes) => void) | undefined;
  /** Written to descriptor 3, for arguments that must stay out of the process list. */
  fd3?: string | undefined;
  /** Opens Node's IPC channel on descriptor 4, for listening sockets. Each one's message is sent back as a receipt. */
  onServer?: ((message: unknown, server: Server) => void) | undefined;
  timeoutMs?: number | undefined;
  /** On a time-out or an abort, sends SIGTERM and waits this long, for a child that ends process groups of its own. */
  graceMs?: number | undefined;
  /** Aborting ends the child and rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
  /** Bytes kept of each stream, from its start and its end. Default 256 KB. */
  keepBytes?: number | undefined;
  /** Puts stderr into `stdout`, in order of arrival. */
  mergeOutput?: boolean | undefined;
  /** Called for each whole line of stdout. If it throws, the child is ended and the run fails. */
  onLine?: ((line: string) => void) | undefined;
}

export interface RunResult {
  /** Null when a signal ended the child. */
  exitCode: number | null;
  timedOut: boolean;
  stdout: Buffer;
  stderr: Buffer;
}

/** How long to wait for pipes that a daemon outside the process group still holds. */
const DRAIN_MS = 500;

/** A longer timer would fire at once. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

/**
 * The one place that starts a process. The child leads its own process group, and the whole group is ended when
 * the child exits, times out or is cancelled. A non-zero exit is a result, not an error.
 */
export function run(command: string, args: readonly string[], options: RunOptions): Promise<RunResult> {
  return new Promise((resolve, reject) => {
    options.signal?.throwIfAborted();
    const child = start(command, args, options);
    child.on('error', (cause) => reject(startError(command, options.cwd, cause)));
    if (child.pid === undefined) return;
    const limit = options.keepBytes ?? 256 * 1024;
    const stdout = new BoundedOutput(limit);
    const stderr = new BoundedOutput(limit);
    child.stdout?.on('data', (chunk: Buffer) => stdout.push(chunk));
    child.stderr?.on('data', (chunk: Buffer) => (options.mergeOutput ? stdout : stderr).push(chunk));
    const split = options.onLine && lineSplitter(options.onLine);
    let unreadable: CrashtestError | undefined;
    child.stdout?.on('data', (chunk: Buffer) => {
      try {
        if (!unreadable) split?.(chunk);
      } catch (cause) {
        unreadable = outputError(cause);
        stop();
      }
    });
    // A child may exit without reading its input.
    child.stdin?.on('error', () => {}).write(options.stdin);
    if (!options.holdStdin) child.stdin?.end();
    else if (child.stdin && child.stdout) options.onStart?.({ stdin: child.stdin, stdout: child.stdout });
    (child.stdio[3] as Writable | null)?.on('error', () => {}).end(options.fd3);
    child.on('message', (message, handle) => {
      if (handle instanceof Server) options.onServer?.(message, handle);
      // With a callback, a child that is already gone raises no error.
      child.send(message, () => {});
    });

    let timedOut = false;
    const endGroup = (signal: NodeJS.Signals = 'SIGKILL'): void => {
      try {
        if (child.pid) process.kill(-child.pid, signal);
      } catch {
        // The group is already empty.
      }
    };
    const stop = (): void => {
      const gently = options.graceMs && child.exitCode === null && child.signalCode === null;
      endGroup(gently ? 'SIGTERM' : 'SIGKILL');
      if (!gently) return;
      clearTimeout(timer);
      timer = setTimeout(endGroup, options.graceMs);
    };
    const expire = (): void => {
      timedOut = true;
      stop();
    };
    let timer = options.timeoutMs ? setTimeout(expire, Math.min(options.timeoutMs, MAX_TIMER_MS)) : undefined;
    options.signal?.addEventListener('abort', stop);

    child.on('exit', () => {
      clearTimeout(timer);
      endGroup();
      // The extra turn of the loop reads whatever arrived while this process was busy.
      timer = setTimeout(() => setImmediate(() => child.stdio.map((pipe) => pipe?.destroy())), DRAIN_MS);
    });
    child.on('close', (exitCode) => {
      clearTimeout(timer);
      options.signal?.removeEventListener('abort', stop);
      if (options.signal?.aborted) reject(options.signal.reason);
      else if (unreadable) reject(unreadable);
      else resolve({ exitCode, timedOut, stdout: stdout.bytes(), stderr: stderr.bytes() });
    });
  });
}

/** Node throws some failures to start, such as an argument that is too long, and emits the rest. */
function start(command: string, args: readonly string[], options: RunOptions): ChildProcess {
  try {
    return spawn(command, args, {
      cwd: options.cwd,
      env: options.env,
      detached: true,
      stdio: [
        options.stdin === undefined ? 'ignore' : 'pipe',
        'pipe',
        'pipe',
        options.fd3 ? 'pipe' : 'ignore',
        ...(options.onServer ? (['ipc'] as const) : []),
      ],
    });
  } catch (cause) {
    throw startError(command, options.cwd, cause);
  }
}

function startError(command: string, cwd: string | undefined, cause: unknown): CrashtestError {
  if (cwd !== undefined && !existsSync(cwd)) {
    return new CrashtestError('cannot-start', `Could not start ${command}: the folder ${cwd} does not exist.`, {
      next: 'Check the path.',
      cause,
    });
  }
  const reason = codeOf(cause) === 'ENOENT' ? 'not found' : messageOf(cause);
  return new CrashtestError('cannot-start', `Could not start ${command}: ${reason}.`, {
    next: 'Check that it is installed, executable and on your PATH.',
    cause,
  });
}

/** A version of an agent that we don't know may print events of another shape. */
function outputError(cause: unknown): CrashtestError {
  if (cause instanceof CrashtestError) return cause;
  return new CrashtestError('unreadable-output', `The agent's output could not be read: ${messageOf(cause)}.`, {
    next: 'Run `crashtest doctor --rehearse` to see whether its version works with this one.',
    cause,
  });
}

/** The full path of a program on `path`. Relative entries are skipped, since they depend on the working folder. */
export function which(program: string, path: string = process.env.PATH ?? ''): string | undefined {
  for (const folder of path.split(delimiter).filter(isAbsolute)) {
    const candidate = join(folder, program);
    try {
      if (!statSync(candidate, { throwIfNoEntry: false })?.isFile()) continue;
      accessSync(candidate, constants.X_OK);
      return candidate;
    } catch {
      // Not executable: keep looking.
    }
  }
  return undefined;
}

/** Runs one of the user's own programs, such as their editor, on their terminal and with their environment. */
export function runAttached(command: string, args: readonly string[]): Promise<number | null> {
  return new Promise((resolve, reject) => {
    // Its output goes to stderr, since stdout may be kept for JSON.
    spawn(command, args, { stdio: ['inherit', 2, 2] })
      .on('error', (cause) => reject(startError(command, undefined, cause)))
      .on('close', resolve);
  });
}

/** What one of the user's own programs prints when it succeeds, with their environment. It blocks, so it must be quick. */
export function askProgram(command: string, args: readonly string[], cwd: string, env: Env = {}): string {
  const { status, stdout } = spawnSync(command, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'ignore'],
    timeout: 10_000,
    killSignal: 'SIGKILL',
  });
  return status === 0 ? stdout.toString().trim() : '';
}

export type Shell = ChildProcessWithoutNullStreams;

/** A shell that reads commands from its stdin and leads its own process group. Descriptor 3 closes when we end. */
export function startShell(): Shell {
  return spawn('/bin/sh', [], { cwd: '/', env: {}, detached: true, stdio: ['pipe', 'pipe', 'pipe', 'pipe'] }) as Shell;
}
