import { realPath } from '../files.ts';
import { which } from '../process.ts';
import { shellProgram } from '../programs.ts';
import type { Machine } from './machine.ts';

/**
 * Without a template, Apple's `mktemp` uses the user's temporary folder whatever TMPDIR says, and Seatbelt closes
 * that folder. A skill that works on the user's Mac would fail in a trial, and go on with an empty path.
 */
export function redirectMktemp(machine: Machine): void {
  if (machine.host.sandbox.name !== 'seatbelt') return;
  const real = which('mktemp', machine.host.tools.path);
  // GNU's, as Homebrew installs it, follows TMPDIR and reads `-t` another way.
  if (!real || realPath(real)?.includes('coreutils')) return;
  machine.addShim('mktemp', shellProgram('mktemp.sh', { _real: real }));
}
