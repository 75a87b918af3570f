import { existsSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { removeTree } from '../files.ts';
import { listenOnLoopback } from '../network/loopback.ts';
import { readProgram } from '../programs.ts';
import type { Sandbox, Secrecy } from './sandbox.ts';

const FAILURES = {
  hides: 'it did not hide a test file',
  protects: 'it allowed a write outside its folders',
  isolates: 'it did not block a connection to a test server',
  works: 'it kept a command from its own files',
};

/** Tries a sandbox on files and a server made for the purpose. Gives what went wrong, or nothing if it confines. */
export async function probe(create: (secrecy: Secrecy) => Sandbox, scratch: string): Promise<string | undefined> {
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
