import { mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative } from 'node:path';
import { attempt } from '../../system/errors.ts';
import { putFile, readRegular } from '../../system/files.ts';
import { realProgram } from '../../system/machine/follow.ts';
import type { Machine } from '../../system/machine/machine.ts';
import { neededBy } from '../../system/machine/tools.ts';
import type { Env } from '../../system/process.ts';
import type { Mount } from '../../system/sandbox/sandbox.ts';
import { parseObject } from '../json.ts';
import { askVersion } from '../program.ts';

export interface Install {
  program: string;
  version: string | undefined;
  /** `program` is the binary itself, which needs no file beside it. */
  native?: boolean;
  /** The folder that holds `program` and all that it needs. */
  bundle?: string | undefined;
  /** Runs `program`. It is named in full, because the first `node` on the machine's PATH may be a shim. */
  node?: string;
}

/** How to start it in one machine. */
export interface Launcher {
  command: string[];
  mounts: Mount[];
  expose: string[];
}

/** A CLI that comes as one binary, perhaps behind a wrapper or a stub. */
interface Binary {
  npmPackage: string;
  isBinary(path: string): boolean;
  /** The packages for this platform, best first, and the binary's path in them. */
  platformPackages(): string[];
  path: string;
  /** For asking its version. */
  env?: Env;
}

/** When npm runs no install scripts, `found` stays a stub, and the binary is only in the platform's package. */
export async function findBinary(found: string, cli: Binary): Promise<Install> {
  const real = realProgram(found);
  const { name, version } = readManifest(real);
  const fromNpm = name === cli.npmPackage;
  const folders = fromNpm ? cli.platformPackages().flatMap((each) => findPackage(real, each) ?? []) : [];
  const binary = [real, ...folders.map((folder) => join(folder, cli.path))].find(cli.isBinary);
  const program = binary ?? found;
  return { program, native: binary !== undefined, version: fromNpm ? version : await askVersion(program, cli.env) };
}

/** The manifest of the package that has `program` in one of its top folders. */
export function readManifest(program: string, file = 'package.json'): { name?: string; version?: string } {
  return parseObject(readRegular(join(dirname(dirname(program)), file), 65_536)?.toString()) ?? {};
}

/** The folder of a package that `from` depends on. */
export function findPackage(from: string, name: string): string | undefined {
  return attempt(() => dirname(createRequire(from).resolve(`${name}/package.json`)));
}

/** Where it can, this shows the CLI under `opt`, since its real path may say who installed it. */
export function prepareLauncher(machine: Machine, { program, native, bundle, node }: Install, name: string): Launcher {
  const runner = node ? [node] : [];
  if (!machine.host.sandbox.fixedRoot || !(native || bundle)) {
    return { command: [...runner, program], mounts: [], expose: node && bundle ? [bundle] : neededBy(program) };
  }
  if (!bundle) {
    const mount = mountProgram(machine, program, `${name}/${name}`);
    return { command: [mount.target], mounts: [mount], expose: [] };
  }
  mkdirSync(machine.path('opt', name), { recursive: true });
  const target = machine.seen(machine.path('opt', name));
  const mounts = [{ source: bundle, target, writable: false }];
  return { command: [...runner, join(target, relative(bundle, program))], mounts, expose: [] };
}

/** Shows one file at `path` under `opt`. */
export function mountProgram(machine: Machine, source: string, path: string): Mount {
  putFile(machine.path('opt'), path, '');
  return { source, target: machine.seen(machine.path('opt', path)), writable: false };
}
