import { homedir } from 'node:os';
import { basename, delimiter, join } from 'node:path';
import { putFile, readRegular, realPath } from '../../system/files.ts';
import type { Machine } from '../../system/machine/machine.ts';
import { which } from '../../system/process.ts';
import { readProgram } from '../../system/programs.ts';
import type { Mount } from '../../system/sandbox/sandbox.ts';
import { quote } from '../../system/shell.ts';
import { findBinary, type Install, mountProgram } from '../cli/install.ts';
import { findProgram } from '../program.ts';

export interface Ripgrep {
  /** The PATH of OpenCode's own process. It leaves out the shims, so that only the model's calls reach them. */
  path: string;
  /** False for the stand-in, which can't serve the glob and grep tools. */
  real: boolean;
  mounts: Mount[];
}

const FOLDER = 'opencode/tools';

/** ELF, and 64-bit Mach-O. */
const MAGIC_NUMBERS = ['7f454c46', 'cffaedfe'];

export async function findOpencode(): Promise<Install> {
  const next = 'Install it with `npm install -g opencode-ai`, then run `opencode auth login`.';
  const found = findProgram('opencode', next);
  return findBinary(found, { npmPackage: 'opencode-ai', isBinary, platformPackages, path: 'bin/opencode' });
}

/** A version manager's shim is a binary too, but under the manager's name. */
function isBinary(path: string): boolean {
  return basename(path).startsWith('opencode') && MAGIC_NUMBERS.includes(readRegular(path, 4)?.toString('hex') ?? '');
}

/** The baseline builds come first: they run on any x64 CPU. */
function platformPackages(): string[] {
  const { header } = process.report.getReport() as { header?: { glibcVersionRuntime?: string } };
  const libc = process.platform === 'linux' && !header?.glibcVersionRuntime ? '-musl' : '';
  return ['-baseline', ''].map((cpu) => `opencode-${process.platform}-${process.arch}${cpu}${libc}`);
}

const NO_RIPGREP =
  'There is no `rg` on your PATH, so OpenCode runs without its glob and grep tools. Install ripgrep to give it those.';

const cacheFolder = (): string => join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'opencode', 'bin');

export const checkRipgrep = (): string | undefined =>
  (which('rg') ?? which('rg', cacheFolder())) ? undefined : NO_RIPGREP;

/** OpenCode can't load a skill without `rg`, and would download one. */
export function provideRipgrep(machine: Machine): Ripgrep {
  const { tools, sandbox } = machine.host;
  if (which('rg', tools.path)) return { path: tools.path, real: true, mounts: [] };
  const path = [machine.seen(machine.path('opt', FOLDER)), tools.path].join(delimiter);
  const found = which('rg', cacheFolder());
  const downloaded = found && realPath(found);
  if (downloaded && sandbox.fixedRoot) {
    return { path, real: true, mounts: [mountProgram(machine, downloaded, `${FOLDER}/rg`)] };
  }
  const script = downloaded ? `#!/bin/sh\nexec ${quote(downloaded)} "$@"\n` : readProgram('rg-files.sh');
  putFile(machine.path('opt'), `${FOLDER}/rg`, script, true);
  return { path, real: downloaded !== undefined, mounts: [] };
}
