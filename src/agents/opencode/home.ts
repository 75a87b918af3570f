import { join } from 'node:path';
import { putFile, statOf } from '../../system/files.ts';
import type { Machine } from '../../system/machine/machine.ts';
import type { Env } from '../../system/process.ts';
import { readProgram } from '../../system/programs.ts';
import { putInHome } from '../cli/home.ts';

export const CONFIG = '.config/opencode';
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

/** Writes OpenCode's settings and our plugin, which sends notices through `notify` and keeps `own` from commands. */
export function createHome(machine: Machine, config: object, notify: string, own: Env): void {
  for (const [path, text] of Object.entries(listFiles(config))) putInHome(machine, path, text);
  const usual = machine.environment();
  const restored = Object.fromEntries(Object.keys(own).map((name) => [name, usual[name] ?? null]));
  putInHome(machine, `${CONFIG}/plugins/hooks.json`, JSON.stringify({ notify, restored }));
  putInHome(machine, `${CONFIG}/plugins/hooks.js`, readProgram('opencode-hooks.js'));
}

/** Call it before each start. What it gives removes the project's id, once, unless that was there before. */
export function planTidying({ workspace }: Machine): () => void {
  let stray = !statOf(join(workspace, PROJECT_ID));
  return () => {
    if (stray) putFile(workspace, PROJECT_ID, null);
    stray = false;
  };
}

/** Logs and saved tool output are not scrubbed. */
export function removeData(machine: Machine): void {
  putInHome(machine, DATA, null);
}
