import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { putFile, realPath } from '../../system/files.ts';
import type { Machine } from '../../system/machine/machine.ts';
import { which } from '../../system/process.ts';
import { readProgram } from '../../system/programs.ts';
import type { Mount } from '../../system/sandbox/sandbox.ts';
import { quote } from '../../system/shell.ts';
import { mountProgram } from '../cli/install.ts';

export interface Ripgrep {
  /** The PATH of OpenCode's own process. It leaves out the shims, so that only the model's calls reach them. */
  path: string;
  /** False for the stand-in, which can't serve the glob and grep tools. */
  real: boolean;
  mounts: Mount[];
}

const NO_RIPGREP =
  'There is no `rg` on your PATH, so OpenCode runs without its glob and grep tools. Install ripgrep to give it those.';

const FOLDER = 'opencode/tools';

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
