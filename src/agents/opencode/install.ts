import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { readRegular } from '../../system/files.ts';
import { realProgram } from '../../system/machine/follow.ts';
import { type Install, packageOf } from '../launcher.ts';
import { askVersion, findProgram } from '../program.ts';

/** ELF, and 64-bit Mach-O. */
const MAGIC_NUMBERS = ['7f454c46', 'cffaedfe'];

export async function findOpencode(): Promise<Install> {
  const next = 'Install it with `npm install -g opencode-ai`, then run `opencode auth login`.';
  const found = findProgram('opencode', next);
  const real = realProgram(found);
  const { name, version } = packageOf(real);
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
