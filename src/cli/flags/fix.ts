import { type Command, Option } from 'commander';
import type { Surroundings } from '../../firewall/record.ts';
import { repeated, seconds } from './shared.ts';

export type SurroundingFlags = Partial<Omit<Surroundings, 'timeoutS'>> & { timeout?: number };

export function addSurroundingFlags(command: Command): Command {
  return command
    .option('--lend <path>', 'an untracked file or folder that tests may read (repeatable)', repeated)
    .option('--env <name>', 'pass this variable to tests (repeatable)', repeated)
    .option('--timeout <seconds>', 'for each run of the test or a check (default: 600)', seconds)
    .addOption(new Option('--isolation <mode>', 'none runs tests without the sandbox').choices(['auto', 'none']));
}

export function readSurroundingFlags(flags: SurroundingFlags): Surroundings {
  const { isolation = 'auto', env = [], lend = [], timeout = 600 } = flags;
  return { isolation, env, lend, timeoutS: timeout };
}
