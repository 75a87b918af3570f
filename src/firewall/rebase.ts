import type { ChangeWithModes, Mirror } from './mirror.ts';
import { Refusal } from './refusal.ts';

/** A fix that is under review on another base than the one that it was approved on. */
export interface Rebased {
  from: string;
  onto: string;
  /** The files of the fix that the other base had changed too. */
  merged: string[];
}

const isFile = (mode = ''): boolean => mode.startsWith('100');

/**
 * Makes on `onto` the changes that lead from `base` to `tree`. It merges, as a rebase does: a hunk then stays with
 * its own lines, where applying the patch again would put it on any lines that look alike.
 */
export async function rebaseTree(
  mirror: Mirror,
  base: string,
  tree: string,
  onto: string,
): Promise<{ tree: string; merged: string[] }> {
  if (onto === base) return { tree, merged: [] };
  const newer = new Map((await mirror.changes(base, onto)).map((change) => [change.path, change]));
  const own = await mirror.changes(base, tree);
  const moved: ChangeWithModes[] = [];
  for (const change of own) {
    const other = newer.get(change.path);
    moved.push(other ? await mergeChanges(mirror, change, other) : change);
  }
  const merged = own.flatMap(({ path }) => (newer.has(path) ? path : []));
  return { tree: await mirror.withChanges(onto, moved), merged };
}

async function mergeChanges(mirror: Mirror, own: ChangeWithModes, other: ChangeWithModes): Promise<ChangeWithModes> {
  const { path, before, after, modes } = own;
  const canMerge = before && after && other.after && isFile(other.modes[1]);
  const merged = canMerge && (await mirror.mergeBlobs(before, other.after ?? '', after));
  if (merged) return { ...own, after: merged, modes: modes[0] === modes[1] ? other.modes : modes };
  const problem = 'The newer base conflicts with the approved change to this file.';
  throw new Refusal('rebase-conflict', problem, 'Start a new fix on that base, for a new approval.', path);
}
