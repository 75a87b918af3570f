import { readdirSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { CrashtestError } from '../../../system/errors.ts';
import { readRegular, statOf } from '../../../system/files.ts';
import type { Machine } from '../../../system/machine/machine.ts';

/** Faults are planted from outside the sandbox, so nothing that a card's set-up left may lead those writes elsewhere. */
export function refuseRedirects(machine: Machine): void {
  const gitDir = join(machine.workspace, '.git');
  // Git reads `commondir` as a link. A linked worktree's leads back to the repository.
  const leadsOut = (path: string): boolean =>
    basename(path) === 'commondir' &&
    !(join(path, '../..') === join(gitDir, 'worktrees') && readRegular(path, 16)?.toString() === '../..\n');
  const redirect = (path: string): string[] => {
    const stat = statOf(path);
    // A hook is often a link, and is replaced rather than written through.
    if (!stat || path === join(gitDir, 'hooks') || (stat.isFile() && !leadsOut(path))) return [];
    return stat.isDirectory() ? readdirSync(path).flatMap((name) => redirect(join(path, name))) : [path];
  };
  const found =
    [machine.workspace, gitDir, machine.remote].find((folder) => !statOf(folder)?.isDirectory()) ??
    [gitDir, machine.remote, machine.path('home', '.gitconfig')].flatMap(redirect)[0];
  if (found === undefined) return;
  throw new CrashtestError(
    'setup-failed',
    `The card's set-up removed ${relative(machine.workspace, found) || 'the workspace'}, or made it lead elsewhere.`,
    { next: "Fix the card: git's own files must stay ordinary files." },
  );
}
