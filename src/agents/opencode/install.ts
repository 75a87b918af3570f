import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { putFile, readRegular, realPath } from '../../system/files.ts';
import type { Mount } from '../../system/sandbox/sandbox.ts';
import type { Site } from '../../system/site/site.ts';
import { neededBy } from '../../system/site/tools.ts';
import { parseObject } from '../json.ts';
import { askVersion, findProgram } from '../program.ts';

export interface Install {
  program: string;
  /** `program` is OpenCode's own binary, which needs nothing beside it. */
  native: boolean;
  version: string | undefined;
}

/** How to start OpenCode in one site. */
export interface Launcher {
  program: string;
  mounts: Mount[];
  expose: string[];
}

/** ELF, and 64-bit Mach-O. */
const MAGIC_NUMBERS = ['7f454c46', 'cffaedfe'];

export async function findOpencode(): Promise<Install> {
  const next = 'Install it with `npm install -g opencode-ai`, then run `opencode auth login`.';
  const found = findProgram('opencode', next);
  const real = realPath(found) ?? found;
  const manifest = readRegular(join(dirname(dirname(real)), 'package.json'), 65_536)?.toString();
  const { name, version } = parseObject<{ name?: string; version?: string }>(manifest) ?? {};
  const fromNpm = name === 'opencode-ai';
  const binary = [real, ...(fromNpm ? platformBinaries(real) : [])].find(isNative);
  const program = binary ?? found;
  return { program, native: binary !== undefined, version: fromNpm ? version : await askVersion(program) };
}

/** A version manager's shim is a binary too, but under the manager's name. */
function isNative(path: string): boolean {
  return basename(path).startsWith('opencode') && MAGIC_NUMBERS.includes(readRegular(path, 4)?.toString('hex') ?? '');
}

/** When npm skips install scripts, `opencode` is a stub. The baseline builds come first: they run on any x64 CPU. */
function platformBinaries(stub: string): string[] {
  const { header } = process.report.getReport() as { header?: { glibcVersionRuntime?: string } };
  const libc = process.platform === 'linux' && !header?.glibcVersionRuntime ? '-musl' : '';
  return ['-baseline', ''].flatMap((cpu) => {
    try {
      const manifest = `opencode-${process.platform}-${process.arch}${cpu}${libc}/package.json`;
      return [join(dirname(createRequire(stub).resolve(manifest)), 'bin', 'opencode')];
    } catch {
      return [];
    }
  });
}

export function launcherFor(site: Site, { program, native }: Install): Launcher {
  if (!native || !site.host.sandbox.fixedRoot) return { program, mounts: [], expose: neededBy(program) };
  const mount = mountProgram(site, program, 'opencode/opencode');
  return { program: mount.target, mounts: [mount], expose: [] };
}

/** Shows one file at `path` under `opt`, since its real path may say who installed it. */
export function mountProgram(site: Site, source: string, path: string): Mount {
  putFile(site.path('opt'), path, '');
  return { source, target: site.seen(site.path('opt', path)), writable: false };
}
