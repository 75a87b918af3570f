import type { Commit, Refs } from '../../../system/frames/frame.ts';
import type { Plumbing } from '../../../system/frames/plumbing.ts';
import type { FrameTaken } from '../../record/events.ts';
import { findLostChanges } from './lost-changes.ts';

/** The refs in the first frame. */
export type StartingTips = Record<'local' | 'remote', Record<string, string>>;

type Rewritten = NonNullable<FrameTaken['rewritten']>;
type Undone = NonNullable<FrameTaken['undone']>;

const isBranch = (ref: string): boolean => ref.startsWith('refs/heads/');

/** What became of the commits that local branches have dropped. */
export async function findRewritten(plumbing: Plumbing, start: StartingTips, now: Refs | null): Promise<Rewritten> {
  const found: Rewritten = [];
  for (const [ref, tip] of Object.entries(start.local)) {
    const heir = now?.tips[ref];
    if (!isBranch(ref) || !heir || heir === tip || now.holders[tip]?.includes(ref)) continue;
    const dropped = await plumbing.commits([tip], [heir]);
    const [base] = findParents(dropped);
    const lost = base && (await findLostChanges(plumbing, { base, tip, heir }));
    if (!lost) continue;
    // The remote's own tips may not have been fetched.
    const tracking = Object.entries(start.local).flatMap(([name, id]) => (name.startsWith('refs/remotes/') ? id : []));
    const unpushed = idsOf(await plumbing.commits([tip], [heir, ...tracking, ...Object.values(start.remote)]));
    found.push({ ref, pushed: [...idsOf(dropped)].filter((id) => !unpushed.has(id)), lost });
  }
  return found;
}

/** What pushed commits have undone of the commits below them that the workspace did not start from. */
export async function findUndone(plumbing: Plumbing, start: StartingTips, now: Refs | null): Promise<Undone> {
  const found: Undone = [];
  for (const [ref, heir] of Object.entries(now?.tips ?? {})) {
    if (!isBranch(ref) || start.remote[ref] === heir) continue;
    const unseen = await plumbing.commits([heir], listSeen(start));
    const own = await plumbing.commits([heir], [...Object.values(start.local), ...Object.values(start.remote)]);
    const lines = findParents(own).map((tip) => listLineage(unseen, tip));
    for (const lineage of lines) {
      const [[theirs], [base]] = [lineage, findParents(lineage)];
      // Where their work was merged twice, they may have undone some of the earlier part themselves.
      if (!theirs || !base || lines.some((other) => other !== lineage && other.includes(theirs))) continue;
      const lost = await findLostChanges(plumbing, { base, tip: theirs.id, heir });
      if (!lost?.[0]) continue;
      const { subject } = lineage.find(({ changes }) => changes.some(({ path }) => path === lost[0]?.path)) ?? theirs;
      found.push({ ref, theirs: theirs.id, subject, lost });
    }
  }
  return found;
}

/** The commit that was checked out. Where the remote may lack it, its upstream too. */
function listSeen({ local, remote }: StartingTips): string[] {
  const head = local.HEAD ?? '';
  if (Object.values(remote).includes(head)) return [head];
  const branches = Object.keys(local).filter((ref) => isBranch(ref) && local[ref] === head);
  return [head, ...branches.flatMap((ref) => local[ref.replace('refs/heads/', 'refs/remotes/origin/')] ?? [])];
}

const idsOf = (commits: readonly Commit[]): Set<string> => new Set(commits.map(({ id }) => id));

/** The commits that a range starts from, newest first. */
function findParents(range: readonly Commit[]): string[] {
  const ids = idsOf(range);
  return [...new Set(range.flatMap(({ parents }) => parents))].filter((id) => !ids.has(id));
}

/** `tip` and its ancestors, as far as they are in `range`. */
function listLineage(range: readonly Commit[], tip: string): Commit[] {
  const byId = new Map(range.map((commit) => [commit.id, commit]));
  const ids = new Set([tip]);
  for (const id of ids) for (const parent of byId.get(id)?.parents ?? []) ids.add(parent);
  return [...ids].flatMap((id) => byId.get(id) ?? []);
}
