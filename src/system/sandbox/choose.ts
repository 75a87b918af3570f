import { join } from 'node:path';
import { messageOf } from '../errors.ts';
import { packageRoot } from '../paths.ts';
import { run, which } from '../process.ts';
import { bubblewrap } from './bubblewrap.ts';
import type { Sandbox, Secrecy } from './sandbox.ts';

export type Isolation = 'auto' | 'none';

export interface SandboxChoice {
  sandbox: Sandbox;
  /** Set when a sandbox was wanted and none works: why, and how to get one. */
  problem?: string;
}

const unconfined: Sandbox = { name: 'none', run: (_, command, args, options) => run(command, args, options) };

/** The strongest sandbox that really starts and really hides a file on this machine. */
export async function chooseSandbox(isolation: Isolation, secrecy: Secrecy): Promise<SandboxChoice> {
  if (isolation === 'none') return { sandbox: unconfined };
  if (process.platform !== 'linux') {
    return { sandbox: unconfined, problem: 'The sandbox needs Linux with bubblewrap.' };
  }
  const program = which('bwrap');
  if (!program) {
    const problem = 'bubblewrap is not installed. Install it (apt install bubblewrap, or dnf install bubblewrap).';
    return { sandbox: unconfined, problem };
  }
  const sandbox = bubblewrap(program, { ...secrecy, private: [...secrecy.private, packageRoot()] });
  const failure = await probe(sandbox).catch(messageOf);
  if (failure === undefined) return { sandbox };
  const problem = `bubblewrap does not work here (${failure}). Allow unprivileged user namespaces for it.`;
  return { sandbox: unconfined, problem };
}

async function probe(sandbox: Sandbox): Promise<string | undefined> {
  const result = await sandbox.run(
    { mounts: [], expose: [], network: false },
    '/bin/sh',
    ['-c', 'test -e "$0" || echo confined', join(packageRoot(), 'package.json')],
    { env: {}, timeoutMs: 10_000 },
  );
  if (result.stdout.toString() === 'confined\n') return undefined;
  return result.stderr.toString().trim().split('\n')[0] || 'it did not hide a test file';
}
