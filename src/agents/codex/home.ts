import { join } from 'node:path';
import { putFile } from '../../system/files.ts';
import type { Env } from '../../system/process.ts';
import { quote } from '../../system/shell.ts';
import type { Site } from '../../system/site/site.ts';

const FOLDER = '.codex';

/** Codex's own folder, inside the site's fresh home. */
export class CodexHome {
  readonly path: string;
  private readonly site: Site;

  constructor(site: Site) {
    this.site = site;
    this.path = site.path('home', FOLDER);
  }

  /** Starts the folder afresh, and gives the variables that Codex needs to use it. */
  create(config: string): Env {
    this.remove();
    this.put('config.toml', config);
    return { CODEX_HOME: this.site.seen(this.path), BASH_ENV: this.putShimsFirst() };
  }

  /** Gives the schema's path as seen inside. */
  addSchema(schema: object): string {
    return this.put('output-schema.json', JSON.stringify(schema));
  }

  /** The rollouts hold the model's reasoning, so they must not stay in a site that is kept. */
  remove(): void {
    putFile(this.site.path('home'), FOLDER, null);
  }

  /** Codex puts its bundled `rg` first on each command's PATH, and no setting stops it. The shell runs after that. */
  private putShimsFirst(): string {
    const prepend = `export PATH=${quote(this.site.seen(this.site.path('opt', 'bin')))}:"$PATH"\n`;
    putFile(this.site.path('home'), '.zshenv', prepend);
    const own = this.site.environment().BASH_ENV;
    return this.put('env.sh', prepend + (own ? `BASH_ENV=${quote(own)}\n. "$BASH_ENV"\n` : 'unset BASH_ENV\n'));
  }

  private put(name: string, content: string): string {
    putFile(this.site.path('home'), `${FOLDER}/${name}`, content);
    return this.site.seen(join(this.path, name));
  }
}
