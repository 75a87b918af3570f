import { type Dirent, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { CrashtestError, codeOf } from '../system/errors.ts';
import { realPath, statOf } from '../system/files.ts';

export interface Found {
  path: string;
  bytes: number;
  /** Given by its own path, and not only met in a folder. */
  named: boolean;
}

function readFolder(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch (error) {
    const next = 'Check that you may read it.';
    throw new CrashtestError('unreadable', `This folder can't be read (${codeOf(error)}).`, { file: folder, next });
  }
}

/** Links to folders are not followed. While Codex compresses a file, both copies exist, and the plain one counts. */
function listRecordings(folder: string): string[] {
  const entries = readFolder(folder);
  const names = new Set(entries.map(({ name }) => name));
  return entries.flatMap((entry) => {
    const { name } = entry;
    if (entry.isDirectory()) return listRecordings(join(folder, name));
    const wanted = name.endsWith('.jsonl') || (name.endsWith('.jsonl.zst') && !names.has(name.slice(0, -4)));
    return wanted && (entry.isFile() || entry.isSymbolicLink()) ? join(folder, name) : [];
  });
}

export function noRecordings(problem: string, file: string): CrashtestError {
  const next = 'Codex keeps its recordings in ~/.codex/sessions, and Claude Code in ~/.claude/projects.';
  return new CrashtestError('no-recordings', problem, { file, next });
}

/** Each file once, however many ways it was named. */
export function findRecordings(targets: readonly string[]): Found[] {
  const found = new Map<string, Found>();
  for (const target of targets) {
    const stat = statOf(realPath(target) ?? target);
    const paths = stat?.isDirectory() ? listRecordings(target) : stat ? [target] : [];
    if (paths.length === 0) {
      const problem = stat
        ? 'There is no .jsonl or .jsonl.zst file here, or below.'
        : 'There is no such file or folder.';
      throw noRecordings(problem, target);
    }
    for (const path of paths) {
      const real = realPath(path) ?? path;
      const file = found.get(real) ?? { path, bytes: statOf(real)?.size ?? 0, named: false };
      found.set(real, { ...file, named: file.named || !stat?.isDirectory() });
    }
  }
  return [...found.values()];
}
