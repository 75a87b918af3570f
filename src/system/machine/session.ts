import { randomBytes } from 'node:crypto';
import { BoundedOutput, MarkedStream } from '../output.ts';
import { MAX_TIMER_MS, type Pipes, type RunResult } from '../process.ts';
import { readProgram } from '../programs.ts';
import type { Machine } from './machine.ts';

export type SessionResult = Omit<RunResult, 'stderr'>;

interface Running {
  pipes: Promise<Pipes>;
  /** Undefined when it was stopped from outside. */
  ended: Promise<RunResult | undefined>;
  stop: AbortController;
}

/** One sandbox and one shell for many commands. It starts when needed, and again after a command has ended it. */
export class Session {
  private readonly machine: Machine;
  private readonly bash: string;
  private readonly signal: AbortSignal;
  /** Only a process namespace ends every command's process group together with the shell. */
  private readonly lasts: boolean;
  private running: Running | undefined;

  constructor(machine: Machine, bash: string, signal: AbortSignal) {
    this.machine = machine;
    this.bash = bash;
    this.signal = signal;
    this.lasts = machine.host.sandbox.name === 'bubblewrap';
  }

  /** Sends one request to `programs/shell.bash`. A time-out ends the whole sandbox. */
  async run(fields: readonly string[], timeoutMs: number, keepBytes: number): Promise<SessionResult> {
    this.running ??= this.start();
    const { pipes, ended, stop } = this.running;
    const half = randomBytes(8).toString('hex');
    const output = new BoundedOutput(keepBytes);
    const stream = new MarkedStream(half + half, output);
    const answered = new Promise<undefined>((resolve) => {
      void pipes.then(({ stdin, stdout }) => {
        const take = (chunk: Buffer): void => {
          stream.push(chunk);
          if (stream.status === undefined) return;
          stdout.off('data', take);
          resolve(undefined);
        };
        stdout.on('data', take);
        stdin.write([half, ...fields].map((field) => `${field.replaceAll('\0', '')}\0`).join(''));
      });
    });
    const timer = setTimeout(() => stop.abort(), Math.min(timeoutMs, MAX_TIMER_MS));
    const exit = await Promise.race([answered, ended]).finally(() => clearTimeout(timer));
    const timedOut = stream.status === undefined && stop.signal.aborted;
    if (stream.status === undefined || stop.signal.aborted || !this.lasts) await this.close();
    this.signal.throwIfAborted();
    stream.flush();
    if (exit) output.push(exit.stderr);
    const exitCode = stream.status === undefined ? (exit?.exitCode ?? null) : Number(stream.status);
    return { exitCode, timedOut, stdout: output.bytes() };
  }

  /** Ends the shell, and all that runs in its sandbox. */
  async close(): Promise<void> {
    const { running } = this;
    this.running = undefined;
    running?.stop.abort();
    await running?.ended.catch(() => {});
  }

  private start(): Running {
    const stop = new AbortController();
    const signal = AbortSignal.any([stop.signal, this.signal]);
    let onStart: (pipes: Pipes) => void = () => {};
    const pipes = new Promise<Pipes>((resolve) => {
      onStart = resolve;
    });
    // In a variable, the program's text can't match what a command gives to `pkill -f`.
    const env = {
      _SHELL: readProgram('shell.bash'),
      _LASTING: this.lasts ? 'yes' : '',
      _CHECK: this.machine.services?.program ?? '',
    };
    const options = { env, signal, stdin: '', holdStdin: true, keepBytes: 4096, onStart };
    const ended = this.machine
      .run(this.bash, ['-c', 'eval "$_SHELL"', 'bash'], options)
      .catch((error: unknown) => (signal.aborted ? undefined : Promise.reject(error)));
    return { pipes, ended, stop };
  }
}
