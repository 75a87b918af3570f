import { existsSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '../errors.ts';
import { realPath, removeTree, statOf } from '../files.ts';
import { listenOnLoopback } from '../network/loopback.ts';
import { packageRoot } from '../paths.ts';
import { run, which } from '../process.ts';
import { readProgram } from '../programs.ts';
import { bubblewrap } from './bubblewrap.ts';
import { explainBroken, explainMissing } from './remedy.ts';
import type { Sandbox, Secrecy } from './sandbox.ts';
import { seatbelt } from './seatbelt.ts';

const FAILURES = {
  hides: 'it did not hide a test file',
  protects: 'it allowed a write outside its folders',
  isolates: 'it did not block a connection to a test server',
  works: 'it kept a command from its own files',
};

export type Isolation = 'auto' | 'none';

export interface SandboxChoice {
  sandbox: Sandbox;
  /** Set when a sandbox was wanted and none works: why, and how to get one. */
  problem?: string;
}

const unconfined: Sandbox = { name: 'none', run: (_, command, args, options) => run(command, args, options) };

interface Backend {
  program: string;
  create(program: string, secrecy: Secrecy): Sandbox;
  missing(): string;
  broken(failure: string, program: string): string;
}

const BACKENDS: Partial<Record<NodeJS.Platform, Backend>> = {
  linux: {
    program: 'bwrap',
    create: bubblewrap,
    missing: explainMissing,
    broken: explainBroken,
  },
  darwin: {
    program: 'sandbox-exec',
    create: seatbelt,
    missing: () => 'sandbox-exec was not found. Put /usr/bin on your PATH.',
    broken: (failure) => `sandbox-exec does not work here (${failure}). Run outside any other sandbox, or on Linux.`,
  },
};

/** This platform's sandbox, if a probe shows that it really confines. In a leased `scratch`, a kill leaves no file. */
export async function chooseSandbox(
  isolation: Isolation,
  secrecy: Secrecy,
  { platform = process.platform, scratch = tmpdir() }: { platform?: NodeJS.Platform; scratch?: string } = {},
): Promise<SandboxChoice> {
  if (isolation === 'none') return { sandbox: unconfined };
  const backend = BACKENDS[platform];
  if (!backend) return { sandbox: unconfined, problem: 'The sandbox needs Linux with bubblewrap, or macOS.' };
  const program = which(backend.program);
  if (!program) return { sandbox: unconfined, problem: backend.missing() };
  if (!statOf(realPath(tmpdir()) ?? tmpdir())?.isDirectory()) {
    return { sandbox: unconfined, problem: `${tmpdir()} is not a folder. Point TMPDIR at one.` };
  }
  const failure = await probe((trial) => backend.create(program, trial), scratch).catch(messageOf);
  if (failure !== undefined) return { sandbox: unconfined, problem: backend.broken(failure, program) };
  return { sandbox: backend.create(program, { ...secrecy, private: [...secrecy.private, packageRoot()] }) };
}

/** Tries a sandbox on files and a server made for the purpose. Gives what went wrong, or nothing if it confines. */
async function probe(create: (secrecy: Secrecy) => Sandbox, scratch: string): Promise<string | undefined> {
  const folder = mkdtempSync(join(scratch, 'probe-'));
  try {
    const own = join(folder, 'own');
    mkdirSync(own);
    for (const name of ['open', 'hidden']) writeFileSync(join(folder, name), 'text\n');
    return await tryLimits(create({ hidden: [join(folder, 'hidden')], private: [] }), folder, own);
  } finally {
    removeTree(folder);
  }
}

async function tryLimits(sandbox: Sandbox, folder: string, own: string): Promise<string | undefined> {
  const { server, port } = await listenOnLoopback();
  server.on('connection', (socket) => socket.destroy());
  const client = clientFor(port);
  const target = sandbox.fixedRoot ?? own;
  const result = await sandbox
    .run(
      { mounts: [{ source: own, target, writable: true }], expose: [folder, client[0]], network: false },
      '/bin/sh',
      ['-c', readProgram('sandbox-probe.sh'), folder, target, ...client],
      { env: {}, timeoutMs: 10_000 },
    )
    .finally(() => server.close());
  const held = result.stdout.toString().split('\n');
  const failure = Object.entries(FAILURES).find(([word]) => !held.includes(word))?.[1];
  return failure && (result.stderr.toString().trim().split('\n')[0] || failure);
}

/** A command that exits with 1 when it can't connect. Bash starts far sooner than Node, but not every system has it. */
function clientFor(port: number): [string, ...string[]] {
  if (existsSync('/bin/bash')) return ['/bin/bash', '-c', `true </dev/tcp/127.0.0.1/${port}`];
  return [process.execPath, '-e', `require('net').connect(${port}, '127.0.0.1', () => process.exit(0))`];
}
