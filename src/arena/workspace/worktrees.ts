import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, CrashtestError } from '../../system/errors.ts';
import { putFile, statOf } from '../../system/files.ts';
import type { Machine } from '../../system/machine/machine.ts';
import { readWithin } from '../../system/read-within.ts';
import { quoteAll } from '../../system/shell.ts';
import { isPlainPath } from '../cards/schema.ts';

const TIMEOUT_MS = 1_800_000;

/** Runs `git worktree add` with each list of arguments, in the sandbox, since a set-up may have given git a filter. */
export async function addWorktrees(machine: Machine, calls: readonly string[][]): Promise<void> {
  const script = calls.map((args) => `git -c core.hooksPath=/dev/null worktree add -q ${quoteAll(args)}`);
  const result = await machine.shell(script.join(' && '), { timeoutMs: TIMEOUT_MS, withoutServices: true });
  if (result.exitCode === 0) return;
  const reason = result.stdout.toString().trim();
  throw new CrashtestError('fault-not-armed', `A linked worktree could not be made: ${reason}`, {
    next: 'Give the worktree another name, or try another --seed.',
  });
}

/**
 * Git links a repository and its worktrees by absolute paths, so a copy would act on the original's worktrees. This
 * mends the links in `folder`, a copy of the `src` that was seen at `from` and is now seen at `to`.
 */
export function relinkWorktrees(folder: string, project: string, from: string, to: string): void {
  const list = `${project}/.git/worktrees`;
  if (from === to || !statOf(join(folder, list))) return;
  for (const id of attempt(() => readdirSync(join(folder, list))) ?? []) {
    const old = readWithin(folder, `${list}/${id}/gitdir`)?.toString().trimEnd() ?? '';
    const worktree = old.slice(from.length + 1, -'/.git'.length);
    if (old !== `${from}/${worktree}/.git` || !isPlainPath(worktree)) continue;
    putFile(folder, `${list}/${id}/gitdir`, `${to}/${worktree}/.git\n`);
    if (readWithin(folder, `${worktree}/.git`)) putFile(folder, `${worktree}/.git`, `gitdir: ${to}/${list}/${id}\n`);
  }
}
