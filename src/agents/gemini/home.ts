import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { putFile, statOf } from '../../system/files.ts';
import type { Machine } from '../../system/machine/machine.ts';
import type { Env } from '../../system/process.ts';
import { quote } from '../../system/shell.ts';
import { LOGIN_FILE } from './login.ts';

const FOLDER = '.gemini';

/** Gemini CLI's own folder, inside the machine's fresh home. */
export class GeminiHome {
  /** The copy of the login, which Gemini CLI may refresh. */
  readonly loginFile: string;
  private readonly machine: Machine;

  constructor(machine: Machine) {
    this.machine = machine;
    this.loginFile = machine.path('home', FOLDER, LOGIN_FILE);
  }

  /** Starts the folder afresh, and gives `variables` with what it takes to keep them from Gemini CLI's commands. */
  create(settings: string, variables: Env): Env {
    this.remove();
    this.put('settings.json', settings);
    const own = this.machine.environment();
    const restore = [...Object.keys(variables), 'BASH_ENV'].map((name) => {
      const value = own[name];
      return value === undefined ? `unset ${name}` : `export ${name}=${quote(value)}`;
    });
    const script = [...restore, ...(own.BASH_ENV ? ['. "$BASH_ENV"'] : [])].join('\n');
    return { ...variables, BASH_ENV: this.put('env.sh', `${script}\n`) };
  }

  /** Chat records and error reports hold the model's reasoning, so they must not stay in a machine that is kept. */
  remove(): void {
    putFile(this.machine.path('home'), FOLDER, null);
    const tmp = this.machine.path('tmp');
    for (const name of statOf(tmp)?.isDirectory() ? readdirSync(tmp) : []) {
      if (name.startsWith('gemini-')) putFile(tmp, name, null);
    }
  }

  private put(name: string, content: string): string {
    putFile(this.machine.path('home'), `${FOLDER}/${name}`, content);
    return this.machine.seen(join(this.machine.path('home', FOLDER), name));
  }
}
