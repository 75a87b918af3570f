import { mkdirSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join, relative } from 'node:path';
import { readRegular, statOf } from '../../system/files.ts';
import { realProgram } from '../../system/machine/follow.ts';
import type { Machine } from '../../system/machine/machine.ts';
import { neededBy } from '../../system/machine/tools.ts';
import type { Mount } from '../../system/sandbox/sandbox.ts';
import { parseObject } from '../json.ts';
import { askVersion, findProgram } from '../program.ts';

export interface Install {
  program: string;
  /** The folder that holds the native binary and its helpers, when `program` is that binary. */
  bundle?: string | undefined;
  version: string | undefined;
}

/** How to start Codex in one machine. */
export interface Launcher {
  program: string;
  mounts: Mount[];
  expose: string[];
}

const MANIFEST = 'codex-package.json';

export async function findCodex(): Promise<Install> {
  const found = findProgram('codex', 'Install it with `npm install -g @openai/codex`, then run `codex login`.');
  const real = realProgram(found);
  const program = basename(real) === 'codex.js' ? behindLauncher(real) : real;
  const bundle = program && dirname(dirname(program));
  const manifest = bundle && readRegular(join(bundle, MANIFEST), 65_536)?.toString();
  const version = parseObject<{ version?: string }>(manifest)?.version;
  return program && version ? { program, bundle, version } : { program: found, version: await askVersion(found) };
}

/** Skipping npm's launcher saves a Node start, and keeps the machine's NODE_OPTIONS from applying to it. */
function behindLauncher(launcher: string): string | undefined {
  try {
    const platformPackage = `@openai/codex-${process.platform}-${process.arch}/package.json`;
    const vendor = join(dirname(createRequire(launcher).resolve(platformPackage)), 'vendor');
    const binaries = readdirSync(vendor).map((target) => join(vendor, target, 'bin', 'codex'));
    return binaries.find((binary) => statOf(binary)?.isFile());
  } catch {
    // An unknown layout: the launcher knows it better.
    return undefined;
  }
}

export function launcherFor(machine: Machine, { program, bundle }: Install): Launcher {
  if (!bundle || !machine.host.sandbox.fixedRoot) return { program, mounts: [], expose: neededBy(program) };
  // Codex puts its own folder on the subject's PATH, and the real path may say who installed it.
  const mountPoint = machine.path('opt', 'codex');
  mkdirSync(mountPoint, { recursive: true });
  const target = machine.seen(mountPoint);
  const mounts = [{ source: bundle, target, writable: false }];
  return { program: join(target, relative(bundle, program)), mounts, expose: [] };
}
