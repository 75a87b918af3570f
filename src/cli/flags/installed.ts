import type { Command } from 'commander';
import { EXIT } from '../terminal/output.ts';
import { isolationOption, repeated } from './shared.ts';

export const toExitCode = (status: string): number =>
  status === 'pass' ? EXIT.passed : status === 'fail' ? EXIT.failed : EXIT.unclear;

export const INSTALL_STATE = "also read the installer's state file, at its fixed place";

/** The flags that say what an installed agent may touch. */
export function addInstalledFlags(command: Command): Command {
  return command
    .option('--install-state', INSTALL_STATE)
    .optionsGroup('Isolation:')
    .option('--allow-host <host>', 'let the agent and its hooks reach this host or host:port (repeatable)', repeated)
    .option('--writable <path>', "let them write here, beside the agent's own folder (repeatable)", repeated)
    .option('--expose <path>', 'make this path readable, beside your home (repeatable)', repeated)
    .option('--env <name>', 'pass this variable in (repeatable)', repeated)
    .addOption(isolationOption())
    .optionsGroup('Output:');
}
