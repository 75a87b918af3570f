import { tmpdir } from 'node:os';
import { messageOf } from '../errors.ts';
import { realPath, statOf } from '../files.ts';
import { packageRoot } from '../paths.ts';
import { run, which } from '../process.ts';
import { bubblewrap } from './bubblewrap.ts';
import { probe } from './probe.ts';
import { explainBroken, explainMissing } from './remedy.ts';
import type { Sandbox, Secrecy } from './sandbox.ts';
import { seatbelt } from './seatbelt.ts';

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
