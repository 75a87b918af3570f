import { dirname, join } from 'node:path';
import { putFile, readRegular } from '../system/files.ts';
import type { Mount } from '../system/sandbox/sandbox.ts';
import type { Site } from '../system/site/site.ts';
import { neededBy } from '../system/site/tools.ts';
import { parseObject } from './json.ts';

/** An agent that comes as one binary, perhaps behind a wrapper. */
export interface Install {
  program: string;
  /** `program` is the binary itself, which needs no file beside it. */
  native: boolean;
  version: string | undefined;
}

/** How to start it in one site. */
export interface Launcher {
  program: string;
  mounts: Mount[];
  expose: string[];
}

/** The npm package that has `program` in one of its top folders. */
export function packageOf(program: string): { name?: string; version?: string } {
  return parseObject(readRegular(join(dirname(dirname(program)), 'package.json'), 65_536)?.toString()) ?? {};
}

export function launcherFor(site: Site, { program, native }: Install, name: string): Launcher {
  if (!native || !site.host.sandbox.fixedRoot) return { program, mounts: [], expose: neededBy(program) };
  const mount = mountProgram(site, program, `${name}/${name}`);
  return { program: mount.target, mounts: [mount], expose: [] };
}

/** Shows one file at `path` under `opt`, since its real path may say who installed it. */
export function mountProgram(site: Site, source: string, path: string): Mount {
  putFile(site.path('opt'), path, '');
  return { source, target: site.seen(site.path('opt', path)), writable: false };
}
