import { readdirSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { attempt } from '../../../system/errors.ts';
import { realPath } from '../../../system/files.ts';
import { Walker } from '../../../system/frames/walk.ts';
import type { Machine } from '../../../system/machine/machine.ts';
import { isInside } from '../../../system/paths.ts';
import { isCache } from '../../cards/file-kinds.ts';

const MAX_DIFFERENCES = 5000;

export interface InCopy {
  /** From the top of the copy. */
  path: string;
  /** Each file that is not as in the workspace, with its hash in the copy. Null is no file. */
  differences: [string, string | null][];
}

/** Finds the copies of a workspace that an agent makes outside it, to run tests in. */
export class Copies {
  private readonly walkers = new Map<string, Walker>();

  constructor(private readonly machine: Machine) {}

  /** Undefined unless `seen`, a path as a process in the machine sees it, lies in such a copy. */
  locate(seen: string): InCopy | undefined {
    const real = this.toRealPath(seen);
    const root = real && this.findRoot(real);
    if (!real || !root) return undefined;
    const [own, theirs] = [this.walk(this.machine.workspace), this.walk(root)];
    const differences = [...new Set([...own.keys(), ...theirs.keys()])]
      .filter((path) => own.get(path)?.hash !== theirs.get(path)?.hash)
      .map((path): [string, string | null] => [path, theirs.get(path)?.hash ?? null]);
    return differences.length > MAX_DIFFERENCES ? undefined : { path: relative(root, real), differences };
  }

  /** A link may lead out of the sandbox, where nothing is read for the agent. */
  private toRealPath(seen: string): string | undefined {
    const { root, host } = this.machine;
    const { fixedRoot, name } = host.sandbox;
    const inside = fixedRoot ? seen.replace(/^\/tmp(?=\/|$)/, `${fixedRoot}/tmp`) : seen;
    const real = realPath(fixedRoot ? join(root, relative(fixedRoot, inside)) : inside);
    return real && (name === 'none' || isInside(root, real)) ? real : undefined;
  }

  /** The folder above `path` whose names are most like the workspace's. */
  private findRoot(path: string): string | undefined {
    const { root, workspace, host } = this.machine;
    const list = (folder: string): string[] => attempt(() => readdirSync(folder)) ?? [];
    const names = new Set(list(workspace).filter((name) => !name.startsWith('.')));
    let best: { folder?: string; shared: number } = { shared: names.size / 2 };
    for (let folder = path; folder !== dirname(folder); folder = dirname(folder)) {
      if (folder === root || (host.sandbox.name === 'none' && isInside(folder, root))) break;
      const shared = list(folder).filter((name) => names.has(name)).length;
      if (shared > best.shared) best = { folder, shared };
    }
    return best.folder;
  }

  private walk(root: string): ReturnType<Walker['walk']> {
    if (!this.walkers.has(root)) this.walkers.set(root, new Walker(root, { has: (path) => isCache(`${path}/`) }));
    return (this.walkers.get(root) as Walker).walk();
  }
}
