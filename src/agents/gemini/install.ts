import { mkdirSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import type { Mount } from '../../system/sandbox/sandbox.ts';
import { realProgram } from '../../system/site/follow.ts';
import type { Site } from '../../system/site/site.ts';
import { neededBy } from '../../system/site/tools.ts';
import { packageOf } from '../launcher.ts';
import { askVersion, findProgram } from '../program.ts';

export interface Install {
  program: string;
  /** The npm package's folder, when `program` is its self-contained bundle. */
  root?: string | undefined;
  version: string | undefined;
}

/** How to start Gemini CLI in one site. */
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

export function launcherFor(site: Site, { program, root }: Install): Launcher {
  if (!root) return { command: [program], mounts: [], expose: neededBy(program) };
  // Node is named in full, because the first `node` on the site's PATH may be a shim.
  if (!site.host.sandbox.fixedRoot) return { command: [process.execPath, program], mounts: [], expose: [root] };
  // The real path may say who installed it.
  const mountPoint = site.path('opt', 'gemini');
  mkdirSync(mountPoint, { recursive: true });
  const target = site.seen(mountPoint);
  const command = [process.execPath, join(target, relative(root, program))];
  return { command, mounts: [{ source: root, target, writable: false }], expose: [] };
}
