import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { statOf } from '../../system/files.ts';
import { realProgram } from '../../system/machine/follow.ts';
import { type Install, packageOf } from '../launcher.ts';
import { askVersion, findProgram } from '../program.ts';
import { OFFLINE } from './settings.ts';

const PACKAGE = '@anthropic-ai/claude-code';

/** Far above any wrapper or stub, and far below the binary. */
const MIN_BINARY_BYTES = 20 * 1024 * 1024;

export async function findClaude(): Promise<Install> {
  const found = findProgram('claude', `Install it with \`npm install -g ${PACKAGE}\`, then run \`claude auth login\`.`);
  const real = realProgram(found);
  const { name, version } = packageOf(real);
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
