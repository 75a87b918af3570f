import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { realPath, statOf } from '../../system/files.ts';
import { realProgram } from '../../system/machine/follow.ts';
import { findPackage, type Install, readManifest } from '../cli/install.ts';
import { askVersion, findProgram } from '../program.ts';

export async function findCodex(): Promise<Install> {
  const found = findProgram('codex', 'Install it with `npm install -g @openai/codex`, then run `codex login`.');
  const real = realProgram(found);
  const program = basename(real) === 'codex.js' ? findBehindLauncher(real) : real;
  const version = program && readManifest(program, 'codex-package.json').version;
  // With an unknown layout, the launcher knows it better.
  if (!program || !version) return { program: found, version: await askVersion(found) };
  return { program, bundle: dirname(dirname(program)), version };
}

/** Skipping npm's launcher saves a Node start, and keeps the machine's NODE_OPTIONS from applying to it. */
function findBehindLauncher(launcher: string): string | undefined {
  const folder = findPackage(launcher, `@openai/codex-${process.platform}-${process.arch}`);
  const vendor = folder && realPath(join(folder, 'vendor'));
  if (!vendor || !statOf(vendor)?.isDirectory()) return undefined;
  const binaries = readdirSync(vendor).map((target) => join(vendor, target, 'bin', 'codex'));
  return binaries.find((binary) => statOf(binary)?.isFile());
}
