import { existsSync } from 'node:fs';
import { CrashtestError } from '../../system/errors.ts';
import { checkHost } from '../../system/network/hosts.ts';
import type { MatchOptions } from './options.ts';

/** Every site sets these for itself. */
const FIXED_VARIABLES = ['HOME', 'PATH', 'TMPDIR'];

/** Refuses options that would otherwise be ignored, or quietly mean something else. */
export function checkOptions({ allowHosts = [], env = [], expose = [], repo, test }: MatchOptions): void {
  // An unset shell variable gives these. They would mean the current folder, and tests that always pass.
  for (const [flag, value] of Object.entries({ '--repo': repo, '--test': test })) {
    if (value?.trim() === '') refuse(`${flag} is empty.`, 'Give it a value, or leave it out.');
  }
  for (const name of env) {
    // The value may be a secret, so it is not repeated.
    if (name.includes('=')) refuse("--env takes a variable's name, not a value.", 'Export it, and give only its name.');
    if (FIXED_VARIABLES.includes(name)) {
      refuse(`A trial has its own ${name}, so --env can't pass it in.`, 'To make a file readable, use --expose PATH.');
    }
    if (process.env[name] === undefined) {
      refuse(`--env takes the name of a variable that is set, and ${name} is not.`, 'Export it first.');
    }
  }
  for (const host of allowHosts) checkHost(host);
  const absent = expose.find((path) => !existsSync(path));
  if (absent !== undefined) refuse('There is nothing here to --expose.', 'Check the path.', absent);
}

function refuse(problem: string, next: string, file?: string): never {
  throw new CrashtestError('bad-options', problem, { next, file });
}
