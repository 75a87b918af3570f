import { join } from 'node:path';
import type { Skill } from '../../skills/skill.ts';
import { writeSnapshot } from '../../skills/snapshot.ts';
import { putFile, statOf } from '../../system/files.ts';
import type { Machine } from '../../system/machine/machine.ts';
import type { Mount } from '../../system/sandbox/sandbox.ts';

const CONFIG = '.config/opencode';
export const DATA = '.local/share/opencode';

/** OpenCode writes the project's id here as it starts, and no setting stops it. */
const PROJECT_ID = '.git/opencode';

/** What a fresh home needs, by path. */
export function listFiles(config: object): Record<string, string> {
  // Unless its plugin library seems to be installed, OpenCode downloads it.
  const packages = { '': { dependencies: { '@opencode-ai/plugin': '*' } } };
  return {
    [`${CONFIG}/opencode.json`]: JSON.stringify(config),
    [`${CONFIG}/package-lock.json`]: JSON.stringify({ packages }),
    [`${CONFIG}/node_modules/.keep`]: '',
  };
}

/** OpenCode's own files, inside the machine's fresh home. */
export class OpencodeHome {
  private readonly machine: Machine;
  private strayId = false;

  constructor(machine: Machine) {
    this.machine = machine;
  }

  create(config: object, plugin: string): void {
    for (const [path, text] of Object.entries(listFiles(config))) this.put(path, text);
    this.put(`${CONFIG}/plugins/hooks.js`, plugin);
  }

  /** Stages the exact bytes, read-only, where OpenCode looks for a user's own skills. */
  addSkill(skill: Skill): Mount {
    const folder = this.machine.path('home', CONFIG, 'skills', skill.folder);
    writeSnapshot(skill.snapshot, folder);
    return { source: folder, target: this.machine.seen(folder), writable: false };
  }

  /** Call it before each start. */
  noteWorkspace(): void {
    this.strayId = !statOf(join(this.machine.workspace, PROJECT_ID));
  }

  tidyWorkspace(): void {
    if (this.strayId) putFile(this.machine.workspace, PROJECT_ID, null);
    this.strayId = false;
  }

  /** Logs and saved tool output are not scrubbed, so they must not stay in a machine that is kept. */
  remove(): void {
    this.tidyWorkspace();
    this.put(DATA, null);
  }

  private put(path: string, content: string | null): void {
    putFile(this.machine.path('home'), path, content);
  }
}
