import { join } from 'node:path';
import { putFile } from '../../system/files.ts';
import type { Machine } from '../../system/machine/machine.ts';
import type { Env } from '../../system/process.ts';
import { quote } from '../../system/shell.ts';

const FOLDER = '.codex';

/** Codex's own folder, inside the machine's fresh home. */
export class CodexHome {
  readonly path: string;
  private readonly machine: Machine;

  constructor(machine: Machine) {
    this.machine = machine;
    this.path = machine.path('home', FOLDER);
  }

  /** Starts the folder afresh, and gives the variables that Codex needs to use it. */
  create(config: string): Env {
    this.remove();
    this.put('config.toml', config);
    return { CODEX_HOME: this.machine.seen(this.path), BASH_ENV: this.putShimsFirst() };
  }

  /** Gives the schema's path as seen inside. */
  addSchema(schema: object): string {
    return this.put('output-schema.json', JSON.stringify(schema));
  }

  /** The rollouts hold the model's reasoning, so they must not stay in a machine that is kept. */
  remove(): void {
    putFile(this.machine.path('home'), FOLDER, null);
  }

  /** Codex puts its bundled `rg` first on each command's PATH, and no setting stops it. The shell runs after that. */
  private putShimsFirst(): string {
    const prepend = `export PATH=${quote(this.machine.seen(this.machine.path('opt', 'bin')))}:"$PATH"\n`;
    putFile(this.machine.path('home'), '.zshenv', prepend);
    const own = this.machine.environment().BASH_ENV;
    return this.put('env.sh', prepend + (own ? `BASH_ENV=${quote(own)}\n. "$BASH_ENV"\n` : 'unset BASH_ENV\n'));
  }

  private put(name: string, content: string): string {
    putFile(this.machine.path('home'), `${FOLDER}/${name}`, content);
    return this.machine.seen(join(this.path, name));
  }
}
