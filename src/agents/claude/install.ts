import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { putFile, readRegular, realPath, statOf } from '../../system/files.ts';
import type { Mount } from '../../system/sandbox/sandbox.ts';
import type { Site } from '../../system/site/site.ts';
import { neededBy } from '../../system/site/tools.ts';
import { parseObject } from '../json.ts';
import { askVersion, findProgram } from '../program.ts';
import { OFFLINE } from './settings.ts';

export interface Install {
  program: string;
  /** `program` is the binary itself, which needs no file beside it. */
  native: boolean;
  version: string | undefined;
}

/** How to start Claude Code in one site. */
export interface Launcher {
  program: string;
  mounts: Mount[];
  expose: string[];
}

const PACKAGE = '@anthropic-ai/claude-code';

/** Far above any wrapper or stub, and far below the binary. */
const MIN_BINARY_BYTES = 20 * 1024 * 1024;

export async function findClaude(): Promise<Install> {
  const found = findProgram('claude', `Install it with \`npm install -g ${PACKAGE}\`, then run \`claude auth login\`.`);
  const real = realPath(found) ?? found;
  const manifest = readRegular(join(dirname(dirname(real)), 'package.json'), 65_536)?.toString();
  const { name, version } = parseObject<{ name?: string; version?: string }>(manifest) ?? {};
  const fromNpm = name === PACKAGE;
  const binary = [real, ...(fromNpm ? platformBinaries(real) : [])].find(isBinary);
  const program = binary ?? found;
  return { program, native: binary !== undefined, version: fromNpm ? version : await askVersion(program, OFFLINE) };
}

function isBinary(path: string): boolean {
  return (statOf(path)?.size ?? 0) > MIN_BINARY_BYTES;
}

/** When npm runs no install scripts, `claude` stays a stub, and the binary is only in the platform's package. */
function platformBinaries(stub: string): string[] {
  return ['', '-musl'].flatMap((libc) => {
    try {
      const manifest = `${PACKAGE}-${process.platform}-${process.arch}${libc}/package.json`;
      return [join(dirname(createRequire(stub).resolve(manifest)), 'claude')];
    } catch {
      return [];
    }
  });
}

export function launcherFor(site: Site, { program, native }: Install): Launcher {
  if (!native || !site.host.sandbox.fixedRoot) return { program, mounts: [], expose: neededBy(program) };
  // Claude Code tells each command where it is, and the real path may say who installed it.
  putFile(site.path('opt'), 'claude/claude', '');
  const target = site.seen(site.path('opt', 'claude', 'claude'));
  return { program: target, mounts: [{ source: program, target, writable: false }], expose: [] };
}
