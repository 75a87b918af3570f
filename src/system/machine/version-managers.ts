import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import { realPath, statOf } from '../files.ts';
import { askProgram, which } from '../process.ts';
import { scriptOf } from './follow.ts';

const answers = new Map<string, string[]>();

/**
 * The folders whose programs a folder of Volta's, asdf's or mise's shims would run; any other folder stands for itself.
 * Shims can't work in a machine, since they read the user's settings, which may hold secrets. The manager is asked in the
 * home folder, so that no project's file chooses a program.
 */
export function behindShims(folder: string): string[] {
  if (basename(folder) !== 'shims' && !isVolta(join(folder, 'node'))) return [folder];
  const key = [folder, homedir(), process.env.PATH].join('\0');
  const folders = answers.get(key) ?? askManager(folder) ?? [folder];
  answers.set(key, folders);
  return folders;
}

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

function askManager(folder: string): string[] | undefined {
  const shims = namesIn(folder).flatMap((name) => (name.startsWith('.') ? [] : join(folder, name)));
  const first = shims[0] && realPath(shims[0]);
  if (!first) return undefined;
  if (basename(first) === 'mise') {
    return askProgram(first, ['bin-paths'], homedir(), { MISE_OFFLINE: '1' }).split('\n').filter(isAbsolute);
  }
  const asdf = /^# asdf-plugin:.*^exec "?(.*?asdf)"? exec /ms.exec(scriptOf(first))?.[1];
  if (asdf) return askEach(asdf, shims);
  const volta = shims.filter(isVolta);
  const binary = volta[0] && realPath(volta[0]);
  if (!binary) return undefined;
  // A package manager may have put Volta among other programs.
  const shared = shims.some((path) => !volta.includes(path) && !basename(path).startsWith('volta'));
  return [...askEach(join(dirname(binary), 'volta'), volta), ...(shared ? [folder] : [])];
}

/** Each question takes a process, so none is asked whose answer is known. */
function askEach(manager: string, shims: readonly string[]): string[] {
  const folders: string[] = [];
  const inactive = new Set<string>();
  const onPath = (process.env.PATH ?? '').split(delimiter);
  for (const shim of shims) {
    const versions =
      scriptOf(shim)
        .match(/^# asdf-plugin:.*/gm)
        ?.join() ?? shim;
    if (inactive.has(versions) || which(basename(shim), folders.join(delimiter))) continue;
    const program = askProgram(manager, ['which', basename(shim)], homedir());
    // The system's own program keeps its place on the PATH.
    if (isAbsolute(program) && !onPath.includes(dirname(program))) folders.push(dirname(program));
    else inactive.add(versions);
  }
  return folders;
}

function isVolta(path: string): boolean {
  return statOf(path)?.isSymbolicLink() === true && basename(realPath(path) ?? '') === 'volta-shim';
}
