import { mkdirSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { realProgram } from '../../system/machine/follow.ts';
import type { Machine } from '../../system/machine/machine.ts';
import { neededBy } from '../../system/machine/tools.ts';
import type { Mount } from '../../system/sandbox/sandbox.ts';
import { packageOf } from '../launcher.ts';
import { askVersion, findProgram } from '../program.ts';

export interface Install {
  program: string;
  /** The npm package's folder, when `program` is its self-contained bundle. */
  root?: string | undefined;
  version: string | undefined;
}

/** How to start Gemini CLI in one machine. */
export interface Launcher {
  command: string[];
  mounts: Mount[];
  expose: string[];
}

export async function findGemini(): Promise<Install> {
  const found = findProgram('gemini', 'Install it with `npm install -g @google/gemini-cli`, then run it to log in.');
  const program = realProgram(found);
  const root = dirname(dirname(program));
  // Asking for the version would cost seconds.
  const { name, version } = packageOf(program);
  if (name === '@google/gemini-cli' && relative(root, program) === 'bundle/gemini.js') {
    return { program, root, version };
  }
  return { program: found, version: await askVersion(found, { GEMINI_CLI_NO_RELAUNCH: 'true' }) };
}

export function launcherFor(machine: Machine, { program, root }: Install): Launcher {
  if (!root) return { command: [program], mounts: [], expose: neededBy(program) };
  // Node is named in full, because the first `node` on the machine's PATH may be a shim.
  if (!machine.host.sandbox.fixedRoot) return { command: [process.execPath, program], mounts: [], expose: [root] };
  // The real path may say who installed it.
  const mountPoint = machine.path('opt', 'gemini');
  mkdirSync(mountPoint, { recursive: true });
  const target = machine.seen(mountPoint);
  const command = [process.execPath, join(target, relative(root, program))];
  return { command, mounts: [{ source: root, target, writable: false }], expose: [] };
}
