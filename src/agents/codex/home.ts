import type { Machine } from '../../system/machine/machine.ts';
import type { Env } from '../../system/process.ts';
import { quote } from '../../system/shell.ts';
import { putInHome } from '../cli/home.ts';

export const FOLDER = '.codex';

/** Starts Codex's own folder afresh, and gives the variables that it needs to use it. */
export function createHome(machine: Machine, config: string): Env {
  removeHome(machine);
  putInHome(machine, `${FOLDER}/config.toml`, config);
  return { CODEX_HOME: machine.seen(machine.path('home', FOLDER)), BASH_ENV: putShimsFirst(machine) };
}

/** The rollouts in it hold the model's reasoning. */
export function removeHome(machine: Machine): void {
  putInHome(machine, FOLDER, null);
}

/** Codex puts its bundled `rg` first on each command's PATH, and no setting stops it. The shell runs after that. */
function putShimsFirst(machine: Machine): string {
  const prepend = `export PATH=${quote(machine.seen(machine.path('opt', 'bin')))}:"$PATH"\n`;
  putInHome(machine, '.zshenv', prepend);
  const own = machine.environment().BASH_ENV;
  const restore = own ? `BASH_ENV=${quote(own)}\n. "$BASH_ENV"\n` : 'unset BASH_ENV\n';
  return putInHome(machine, `${FOLDER}/env.sh`, prepend + restore);
}
