import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isExecutable, putFile, readRegular, realPath, statOf } from '../files.ts';
import { MAX_FILE_BYTES } from '../frames/walk.ts';
import type { Machine } from '../machine/machine.ts';
import { readWithin } from '../read-within.ts';
import { goDownloads } from './go.ts';
import { listLent } from './installed.ts';
import { pnpmDownloads } from './pnpm.ts';
import { cargoDownloads, chooseRustToolchain } from './rust.ts';

const CARGO_SETTINGS = '.cargo/config.toml';

/**
 * Gives a machine's fresh home the user's toolchains as links, and copies of the downloads that the project needs.
 * `repo` is the user's own repository, of which the workspace is a checkout. A card's project has none, and gets no
 * downloads. `commands` are the set-up and test commands.
 */
export function furnishHome(machine: Machine, repo: string | undefined, commands = ''): void {
  const home = machine.path('home');
  for (const { source, path } of listLent()) lend(source, home, path);
  chooseRustToolchain(home, repo);
  if (repo === undefined) return;
  const files = listFiles(machine.workspace);
  for (const { manifest, lockfile, onlyFor, copy } of [cargoDownloads, goDownloads, pnpmDownloads]) {
    if (onlyFor && !onlyFor.test(commands)) continue;
    const paths = files.flatMap((path) => (basename(path) === manifest ? join(dirname(path), lockfile) : []));
    // A library often ignores its lockfile, so that only the original has one.
    const texts = paths.flatMap((path) => readWithin(machine.workspace, path) ?? readWithin(repo, path) ?? []);
    if (texts.length > 0) copy(texts.join('\n'), home);
  }
}

/** With no lockfile, cargo would ask the registry before it looks at what it has. It comes after any set-up. */
export function keepCargoOffline(machine: Machine): void {
  const has = (name: string): boolean => statOf(join(machine.workspace, name)) !== undefined;
  if (!has('Cargo.toml') || has('Cargo.lock') || statOf(machine.path('home', CARGO_SETTINGS))) return;
  putFile(machine.path('home'), CARGO_SETTINGS, '[net]\noffline = true\n');
}

function lend(source: string, home: string, path: string): void {
  const real = realPath(source);
  if (!real) return;
  if (statOf(real)?.isDirectory()) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    symlinkSync(real, join(home, path));
  } else putFile(home, path, readRegular(real, MAX_FILE_BYTES) ?? null, isExecutable(real));
}

function listFiles(root: string, folder = ''): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) return path;
    return ['.git', 'node_modules'].includes(entry.name) ? [] : listFiles(root, path);
  });
}
