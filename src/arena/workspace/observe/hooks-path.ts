import { join } from 'node:path';
import { readRegular, statOf } from '../../../system/files.ts';
import type { Hooks } from '../../../system/frames/frame.ts';
import type { Machine } from '../../../system/machine/machine.ts';

const MAX_SETTINGS_BYTES = 1024 * 1024;

/** Finds `core.hooksPath` as the player's own git would, from whichever of its files. */
export class HooksPath {
  private last: { settings: string; answer: Pick<Hooks, 'path'> } | undefined;

  constructor(private readonly machine: Machine) {}

  /** Undefined when no setting can have moved the hooks. */
  async read(): Promise<Pick<Hooks, 'path'> | undefined> {
    const { machine } = this;
    const files = [
      ...['.gitconfig', '.config/git/config'].map((name) => machine.path('home', name)),
      ...['config', 'config.worktree'].map((name) => join(machine.workspace, '.git', name)),
    ];
    const texts = files.map((file) => (statOf(file) ? readRegular(file, MAX_SETTINGS_BYTES)?.toString() : ''));
    const settings = texts.join('\0');
    // A link or an include leads to files that may change while these stay the same.
    const leadsOn = texts.includes(undefined) || /\[include/i.test(settings);
    if (!leadsOn && !/hookspath/i.test(settings)) return undefined;
    if (leadsOn || this.last?.settings !== settings) this.last = { settings, answer: await this.askGit() };
    return this.last.answer;
  }

  /** In the sandbox, where the paths in those files mean what they did to the player, and past the shims. */
  private async askGit(): Promise<Pick<Hooks, 'path'>> {
    const { exitCode, stdout } = await this.machine.run('git', ['config', '--get', 'core.hooksPath'], {
      env: { PATH: this.machine.host.tools.path },
      withoutServices: true,
      timeoutMs: 30_000,
    });
    return { path: exitCode === 0 ? stdout.toString().trim() : undefined };
  }
}
