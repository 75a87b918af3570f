import { type Command, Option } from 'commander';
import { repeated } from './values.ts';

export const isolationOption = (): Option =>
  new Option('--isolation <mode>', 'none runs without a sandbox').choices(['auto', 'none']).default('auto');

export function addSandboxFlags(command: Command): Command {
  return command
    .option('--env <name>', 'pass this variable in (repeatable)', repeated)
    .option('--expose <path>', 'make this path readable in the sandbox (repeatable)', repeated)
    .addOption(isolationOption());
}
