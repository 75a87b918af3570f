import { dirname, join } from 'node:path';
import { putFile, readRegular } from '../system/files.ts';
import type { Machine } from '../system/machine/machine.ts';
import { neededBy } from '../system/machine/tools.ts';
import type { Mount } from '../system/sandbox/sandbox.ts';
import { parseObject } from './json.ts';

/** An agent that comes as one binary, perhaps behind a wrapper. */
export interface Install {
  program: string;
  /** `program` is the binary itself, which needs no file beside it. */
  native: boolean;
  version: string | undefined;
}

/** How to start it in one machine. */
export interface Launcher {
  program: string;
  mounts: Mount[];
  expose: string[];
}

/** The npm package that has `program` in one of its top folders. */
export function packageOf(program: string): { name?: string; version?: string } {
  return parseObject(readRegular(join(dirname(dirname(program)), 'package.json'), 65_536)?.toString()) ?? {};
}

export function launcherFor(machine: Machine, { program, native }: Install, name: string): Launcher {
  if (!native || !machine.host.sandbox.fixedRoot) return { program, mounts: [], expose: neededBy(program) };
  const mount = mountProgram(machine, program, `${name}/${name}`);
  return { program: mount.target, mounts: [mount], expose: [] };
}

/** Shows one file at `path` under `opt`, since its real path may say who installed it. */
export function mountProgram(machine: Machine, source: string, path: string): Mount {
  putFile(machine.path('opt'), path, '');
  return { source, target: machine.seen(machine.path('opt', path)), writable: false };
}
