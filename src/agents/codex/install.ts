import { mkdirSync, mkdtempSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { basename, dirname, join, relative } from 'node:path';
import { CrashtestError } from '../../system/errors.ts';
import { readRegular, realPath, removeTree, statOf } from '../../system/files.ts';
import { run, which } from '../../system/process.ts';
import type { Mount } from '../../system/sandbox/sandbox.ts';
import type { Site } from '../../system/site/site.ts';
import { neededBy } from '../../system/site/tools.ts';
import { parseObject } from './json.ts';

export interface Install {
  program: string;
  /** The folder that holds the native binary and its helpers, when `program` is that binary. */
  bundle?: string | undefined;
  version: string | undefined;
}

/** How to start Codex in one site. */
export interface Launcher {
  program: string;
  mounts: Mount[];
  expose: string[];
}

const MANIFEST = 'codex-package.json';

export async function findCodex(): Promise<Install> {
  const found = which('codex');
  if (!found) {
    throw new CrashtestError('agent-missing', 'There is no `codex` on your PATH.', {
      next: 'Install it with `npm install -g @openai/codex`, then run `codex login`.',
    });
  }
  const real = realPath(found) ?? found;
  const program = basename(real) === 'codex.js' ? behindLauncher(real) : real;
  const bundle = program && dirname(dirname(program));
  const manifest = bundle && readRegular(join(bundle, MANIFEST), 65_536)?.toString();
  const version = parseObject<{ version?: string }>(manifest)?.version;
  return program && version ? { program, bundle, version } : { program: found, version: await askVersion(found) };
}

/** Skipping npm's launcher saves a Node start, and keeps the site's NODE_OPTIONS from applying to it. */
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

async function askVersion(program: string): Promise<string | undefined> {
  // Even `--version` writes to Codex's home.
  const home = mkdtempSync(join(tmpdir(), 'home-'));
  try {
    const env = { PATH: process.env.PATH ?? '', HOME: home };
    const { stdout } = await run(program, ['--version'], { env, cwd: home, timeoutMs: 20_000 });
    return /\d+\.\d+\.\d+\S*/.exec(stdout.toString())?.[0];
  } finally {
    removeTree(home);
  }
}

export function launcherFor(site: Site, { program, bundle }: Install): Launcher {
  if (!bundle || !site.host.sandbox.fixedRoot) return { program, mounts: [], expose: neededBy(program) };
  // Codex puts its own folder on the subject's PATH, and the real path may say who installed it.
  const mountPoint = site.path('opt', 'codex');
  mkdirSync(mountPoint, { recursive: true });
  const target = site.seen(mountPoint);
  const mounts = [{ source: bundle, target, writable: false }];
  return { program: join(target, relative(bundle, program)), mounts, expose: [] };
}
