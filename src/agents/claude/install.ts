import { statOf } from '../../system/files.ts';
import { findBinary, type Install } from '../cli/install.ts';
import { findProgram } from '../program.ts';
import { OFFLINE } from './settings.ts';

const PACKAGE = '@anthropic-ai/claude-code';

/** Far above any wrapper or stub, and far below the binary. */
const MIN_BINARY_BYTES = 20 * 1024 * 1024;

export async function findClaude(): Promise<Install> {
  const found = findProgram('claude', `Install it with \`npm install -g ${PACKAGE}\`, then run \`claude auth login\`.`);
  return findBinary(found, {
    npmPackage: PACKAGE,
    isBinary: (path) => (statOf(path)?.size ?? 0) > MIN_BINARY_BYTES,
    platformPackages: () => ['', '-musl'].map((libc) => `${PACKAGE}-${process.platform}-${process.arch}${libc}`),
    path: 'claude',
    env: OFFLINE,
  });
}
