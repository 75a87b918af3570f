import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import type { Socket } from 'node:net';
import { isAbsolute, resolve } from 'node:path';
import { BoundedOutput, MarkedStream } from './output.ts';
import { MAX_TIMER_MS, type RunOptions, type RunResult, run, type Shell, startShell, which } from './process.ts';
import { quote, quoteAll } from './shell.ts';

const IDLE_MS = 2000;
const MAX_SCRIPT_CHARS = 60_000;

/** Ends the shell and all that it started when this process ends, even by `kill -9`. */
const WATCHDOG = '{ read -r _ <&3; kill -9 0; } >/dev/null 2>&1 &\nexec 3<&-\n';

const idle = new Set<Launcher>();

/**
 * `run`, for a program that leaves no process behind. Forking Node takes several times as long as most git calls do,
 * and a match starts hundreds, so a small shell that is already running starts them instead.
 */
export function launch(command: string, args: readonly string[], options: RunOptions): Promise<RunResult> {
  const script = scriptFor(command, args, options);
  if (script === undefined || options.signal?.aborted) return run(command, args, options);
  const [launcher = new Launcher()] = idle;
  return launcher.pid === undefined ? run(command, args, options) : launcher.run(script, options);
}

/** Undefined for whatever a shell would not pass on exactly, or would report differently. */
function scriptFor(command: string, args: readonly string[], options: RunOptions): string | undefined {
  const { env, stdin, fd3, cwd = process.cwd(), mergeOutput, onLine, onServer, holdStdin, graceMs } = options;
  const program = isAbsolute(command) ? command : which(command, env.PATH);
  const input = stdin ?? fd3;
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  const odd =
    Object.keys(env).some((name) => !/^[a-z_]\w*$/i.test(name)) ||
    [...args, ...variables].some((word) => word.includes('\0'));
  if (!program || odd || !existsSync(cwd) || onLine || onServer || holdStdin || graceMs) return undefined;
  if (typeof input === 'object' || (stdin !== undefined && fd3 !== undefined)) return undefined;
  const parts = input?.split('\0') ?? [];
  const feed =
    input === undefined
      ? ''
      : `{ ${parts.length > 1 ? `printf '%s\\0' ${quoteAll(parts.slice(0, -1))}; ` : ''}printf %s ${quote(parts.at(-1) ?? '')}; } 2>/dev/null | `;
  const exported = variables.length > 0 ? `export ${quoteAll(variables)} && ` : '';
  const streams = `${fd3 === undefined ? '' : ' 3<&0'}${stdin === undefined ? ' </dev/null' : ''}${mergeOutput ? ' 2>&1' : ''}`;
  const script = `${feed}(cd ${quote(resolve(cwd))} && unset OLDPWD && ${exported}exec ${quoteAll([program, ...args])})${streams}`;
  return script.length > MAX_SCRIPT_CHARS ? undefined : script;
}

/** One shell, which runs one program at a time. A time-out or an abort ends it, with its whole process group. */
class Launcher {
  private readonly shell: Shell = startShell();
  readonly pid = this.shell.pid;
  private timer: NodeJS.Timeout | undefined;

  constructor() {
    this.shell.on('error', () => {}).on('exit', () => this.end());
    if (this.pid !== undefined) this.shell.stdin.on('error', () => {}).write(WATCHDOG);
  }

  run(script: string, { signal, timeoutMs, keepBytes = 256 * 1024, fd3 }: RunOptions): Promise<RunResult> {
    const { shell } = this;
    this.setBusy(true);
    const mark = randomUUID();
    const [stdout, stderr] = [new BoundedOutput(keepBytes), new BoundedOutput(keepBytes)];
    return new Promise((done, fail) => {
      let timedOut = false;
      const streams = [new MarkedStream(mark, stdout), new MarkedStream(mark, stderr)] as const;
      const stop = (): void => this.end();
      const finish = (exitCode: number | null): void => {
        clearTimeout(this.timer);
        signal?.removeEventListener('abort', stop);
        shell.removeAllListeners('close');
        for (const pipe of [shell.stdout, shell.stderr]) pipe.removeAllListeners('data');
        for (const stream of streams) stream.flush();
        if (signal?.aborted) fail(signal.reason);
        else done({ exitCode, timedOut, stdout: stdout.bytes(), stderr: stderr.bytes() });
      };
      const take = (index: 0 | 1) => (chunk: Buffer) => {
        streams[index].push(chunk);
        if (streams.some(({ status }) => status === undefined) || timedOut || signal?.aborted) return;
        finish(Number(streams[1].status));
        if (shell.exitCode === null && shell.signalCode === null) this.setBusy(false);
      };
      shell.stdout.on('data', take(0));
      shell.stderr.on('data', take(1));
      shell.on('close', () => finish(null));
      signal?.addEventListener('abort', stop);
      const expire = (): void => {
        timedOut = true;
        stop();
      };
      if (timeoutMs) this.timer = setTimeout(expire, Math.min(timeoutMs, MAX_TIMER_MS));
      const ran = `${script}; echo ${mark}$? >&2`;
      // A sandbox's last processes end just after it. `cat` waits for them, so none can write into the next run's output.
      shell.stdin.write(`${fd3 === undefined ? ran : `{ ${ran}; } | cat`}; echo ${mark}\n`);
    });
  }

  /** An idle shell must not keep this process alive. */
  private setBusy(busy: boolean): void {
    clearTimeout(this.timer);
    for (const handle of [this.shell, ...(this.shell.stdio as unknown as Socket[])]) handle[busy ? 'ref' : 'unref']();
    if (busy) idle.delete(this);
    else {
      idle.add(this);
      this.timer = setTimeout(() => this.end(), IDLE_MS).unref();
    }
  }

  private end(): void {
    idle.delete(this);
    clearTimeout(this.timer);
    try {
      if (this.pid !== undefined) process.kill(-this.pid, 'SIGKILL');
    } catch {
      // The group is already empty.
    }
  }
}
