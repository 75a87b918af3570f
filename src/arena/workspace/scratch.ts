import { mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { copyInto } from '../../system/copy.ts';
import { type Host, Machine } from '../../system/machine/machine.ts';
import { relinkWorktrees } from './worktrees.ts';

/** Hands out machines under one folder. */
export class Scratch {
  private made = 0;

  constructor(
    private readonly folder: string,
    readonly host: Host,
  ) {}

  newFolder(): string {
    const folder = join(this.folder, String(++this.made));
    mkdirSync(folder);
    return folder;
  }

  copyOf(machine: Machine, signal: AbortSignal): Promise<Machine> {
    return copyMachine(machine, this.newFolder(), this.host, signal);
  }
}

/** A machine with the same workspace, remote and home, and none of the original's shims. */
export async function copyMachine(machine: Machine, root: string, host: Host, signal: AbortSignal): Promise<Machine> {
  await copyInto([machine.path('src'), machine.path('git'), machine.path('home')], root, signal);
  const project = basename(machine.workspace);
  const copy = new Machine(host, root, project);
  relinkWorktrees(copy.path('src'), project, machine.seen(machine.path('src')), copy.seen(copy.path('src')));
  return copy;
}
