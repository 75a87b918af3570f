import { chmodSync, closeSync, constants, fstatSync, linkSync, openSync, rmSync, writeSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { CrashtestError } from '../errors.ts';
import { putFile, readRegular, removeTree, statOf } from '../files.ts';
import { launch } from '../launcher.ts';
import { lineSplitter } from '../output.ts';
import { which } from '../process.ts';
import { shellProgram } from '../programs.ts';
import { quote } from '../shell.ts';
import type { Machine } from './machine.ts';

/** It may give one short line, which the client prints. */
export type NoticeHandler = (fields: string[]) => Promise<unknown>;

const MAX_NOTICE_BYTES = 16 * 1024 * 1024;

/**
 * Lets a process inside a machine tell the supervisor something, and wait while it takes a frame. A client writes
 * NUL-ended fields to `run/<id>.req` and its id to the FIFO `run/queue`. The supervisor answers by removing the
 * request and, if the client made the FIFO `run/<id>.ack`, writing a line to it. Plain `sh` can do all of that,
 * at a seventh of the cost of starting Node.
 */
export class Channel {
  private readonly handlers = new Map<string, NoticeHandler>();
  private readonly answering = new Set<Promise<void>>();
  private queue: Socket | undefined;
  private failure: unknown;

  constructor(private readonly machine: Machine) {}

  /** Shell words that send a notice of `kind`. Further words are its fields; `--stdin` adds the input as one. */
  command(kind: string): string {
    return `${quote(this.machine.seen(this.machine.path('opt', 'libexec', 'notify')))} ${kind}`;
  }

  on(kind: string, handler: NoticeHandler): void {
    this.handlers.set(kind, handler);
  }

  async open(): Promise<void> {
    const { machine } = this;
    const find = (name: string): string => which(name, machine.host.tools.path) ?? name;
    const variables = { _run: machine.seen(machine.path('run')), _mkfifo: find('mkfifo'), _cat: find('cat') };
    putFile(machine.path('opt'), 'libexec/notify', `#!/bin/sh\n${shellProgram('notify.sh', variables)}`, true);
    const fifo = machine.path('run', 'queue');
    // A copied machine brings its own.
    if (!statOf(fifo)?.isFIFO()) linkSync(await findFifo(machine.root), fifo);
    // Open for writing too, so that the FIFO never reports its end between clients.
    this.queue = new Socket({ fd: openSync(fifo, constants.O_RDWR | constants.O_NONBLOCK), writable: false });
    this.queue.on(
      'data',
      lineSplitter((id) => {
        if (!/^\w+$/.test(id)) return;
        const answer: Promise<void> = this.answer(id)
          .catch((error: unknown) => {
            this.failure ??= error;
          })
          .finally(() => this.answering.delete(answer));
        this.answering.add(answer);
      }),
    );
  }

  /** Stops listening, waits for notices in progress, and throws the first error that a handler threw. */
  async close(): Promise<void> {
    // With the FIFO gone, a later client goes on instead of waiting for an answer that won't come.
    removeTree(this.machine.path('run', 'queue'));
    this.queue?.destroy();
    await Promise.all(this.answering);
    if (this.failure) throw this.failure;
  }

  private async answer(id: string): Promise<void> {
    const request = this.machine.path('run', `${id}.req`);
    const text = readRegular(request, MAX_NOTICE_BYTES)?.toString() ?? '';
    const [kind = '', ...fields] = text.split('\0').slice(0, -1);
    let reply: unknown;
    try {
      reply = await this.handlers.get(kind)?.(fields);
    } finally {
      rmSync(request, { force: true });
      acknowledge(this.machine.path('run', `${id}.ack`), typeof reply === 'string' ? reply : '');
    }
  }
}

/** Making a FIFO takes a process, so the machines that follow each other in one folder share one. */
async function findFifo(root: string): Promise<string> {
  const fifo = join(root, 'queue');
  const made = statOf(fifo)?.isFIFO()
    ? undefined
    : await launch('mkfifo', [fifo], { env: { PATH: process.env.PATH ?? '' } });
  if (made && made.exitCode !== 0) {
    throw new CrashtestError('no-fifo', `Could not create a FIFO: ${made.stderr.toString().trim()}.`, {
      next: 'Point TMPDIR at a folder on a Linux or macOS file system.',
    });
  }
  // An earlier player may have changed its mode.
  chmodSync(fifo, 0o600);
  return fifo;
}

function acknowledge(fifo: string, reply: string): void {
  let fd: number | undefined;
  try {
    fd = openSync(fifo, constants.O_WRONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
    // Removed first: this name may be used again the moment it goes on.
    rmSync(fifo);
    if (fstatSync(fd).isFIFO()) writeSync(fd, `${reply}\n`);
  } catch {
    // The client polls instead, or is gone.
    rmSync(fifo, { force: true });
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}
