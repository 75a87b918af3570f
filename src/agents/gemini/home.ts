import { readdirSync } from 'node:fs';
import { putFile, statOf } from '../../system/files.ts';
import type { Machine } from '../../system/machine/machine.ts';
import type { Env } from '../../system/process.ts';
import { quote } from '../../system/shell.ts';
import { putInHome } from '../cli/home.ts';

export const FOLDER = '.gemini';

/** Starts Gemini CLI's own folder afresh, and gives `variables` with what it takes to keep them from its commands. */
export function createHome(machine: Machine, settings: string, variables: Env): Env {
  removeHome(machine);
  putInHome(machine, `${FOLDER}/settings.json`, settings);
  const own = machine.environment();
  const restore = [...Object.keys(variables), 'BASH_ENV'].map((name) => {
    const value = own[name];
    return value === undefined ? `unset ${name}` : `export ${name}=${quote(value)}`;
  });
  const script = [...restore, ...(own.BASH_ENV ? ['. "$BASH_ENV"'] : [])].join('\n');
  return { ...variables, BASH_ENV: putInHome(machine, `${FOLDER}/env.sh`, `${script}\n`) };
}

/** Chat records and error reports hold the model's reasoning. */
export function removeHome(machine: Machine): void {
  putInHome(machine, FOLDER, null);
  const tmp = machine.path('tmp');
  for (const name of statOf(tmp)?.isDirectory() ? readdirSync(tmp) : []) {
    if (name.startsWith('gemini-')) putFile(tmp, name, null);
  }
}
