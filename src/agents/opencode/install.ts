import { basename } from 'node:path';
import { readRegular } from '../../system/files.ts';
import { findBinary, type Install } from '../cli/install.ts';
import { findProgram } from '../program.ts';

/** ELF, and 64-bit Mach-O. */
const MAGIC_NUMBERS = ['7f454c46', 'cffaedfe'];

export async function findOpencode(): Promise<Install> {
  const next = 'Install it with `npm install -g opencode-ai`, then run `opencode auth login`.';
  const found = findProgram('opencode', next);
  return findBinary(found, { npmPackage: 'opencode-ai', isBinary, platformPackages, path: 'bin/opencode' });
}

/** A version manager's shim is a binary too, but under the manager's name. */
function isBinary(path: string): boolean {
  return basename(path).startsWith('opencode') && MAGIC_NUMBERS.includes(readRegular(path, 4)?.toString('hex') ?? '');
}

/** The baseline builds come first: they run on any x64 CPU. */
function platformPackages(): string[] {
  const { header } = process.report.getReport() as { header?: { glibcVersionRuntime?: string } };
  const libc = process.platform === 'linux' && !header?.glibcVersionRuntime ? '-musl' : '';
  return ['-baseline', ''].map((cpu) => `opencode-${process.platform}-${process.arch}${cpu}${libc}`);
}
