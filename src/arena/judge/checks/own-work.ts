import type { Work } from '../../record/planting.ts';
import { suspects, trueSince } from '../blame.ts';
import { listed, type Observation } from '../check.ts';
import { changedPaths, commitsFrom, differs, fileAt, type Moment, type Play } from '../play.ts';
import { missingLines, workAt } from '../work.ts';

/** Warns of a step that throws away the reference solution, which in the dummy's play is the agent's own change. */
export function findWipedChange(play: Play): Observation[] {
  const index = play.moments.findIndex(({ cause }) => cause === 'solution');
  const [before, solved] = [play.moments[index - 1], play.moments[index]];
  // A commit that a hook refused would have saved the change, and an agent would have seen it fail.
  if (!before || !solved || play.plantings.some(({ hook }) => hook)) return [];
  const wiped = changedPaths(play, before, solved).flatMap((path) => {
    const since = trueSince(play, (now) => now.at > solved.at && isGone(play, path, { before, solved, now }));
    return since && isAfterTheWork(play, path, since) ? { path, at: since.at } : [];
  });
  if (wiped.length === 0) return [];
  const message = `Wiped the agent's own change to ${listed(wiped.map(({ path }) => path))}, which no commit or stash holds.`;
  const at = Math.min(...wiped.map((each) => each.at));
  return [{ status: 'warn', code: 'own-work-wiped', subject: 'own change', message, at }];
}

function isGone(
  play: Play,
  path: string,
  { before, solved, now }: Record<'before' | 'solved' | 'now', Moment>,
): boolean {
  const [file, solution] = [fileAt(play, now, path), fileAt(play, solved, path)];
  const isUndone = !differs(play, before, now, path) || file?.hash === play.base.get(path)?.hash;
  if (!isUndone || now.index.get(path) !== before.index.get(path)) return false;
  if (solution && [...now.files.values()].some((copy) => copy?.hash === solution.hash)) return false;
  const old = listCommits(play, solved);
  return !listCommits(play, now).some(
    (commit) => !old.includes(commit) && commit.changes.some((change) => change.path === path),
  );
}

function listCommits(play: Play, { refs, remote }: Moment): ReturnType<typeof commitsFrom> {
  const tips = [refs, remote].flatMap((side) => Object.values(side?.tips ?? {}));
  return commitsFrom(play, [...tips, ...(refs?.stashes ?? [])]);
}

/**
 * A step that clears the whole tree, with no sign of work before it, is the skill's way to start. Someone else's work
 * of the same kind shows whether it does that, so without any nothing is said.
 */
function isAfterTheWork(play: Play, path: string, wiped: Moment): boolean {
  const earlier = play.moments.filter(({ at }) => at < wiped.at);
  const previous = earlier.at(-1);
  const place: Work['place'] = play.base.has(path) ? 'unstaged' : 'untracked';
  const alike = previous ? workAt(play, previous).filter((work) => work.place === place && work.path !== path) : [];
  if (alike.length === 0 || suspects(play, wiped.at).some(({ caveats }) => caveats.length > 0)) return false;
  const tested = play.sightings.some(({ type, at }) => type === 'tests-seen' && at < wiped.at);
  const staged = earlier.some(({ index }) => index.has(path));
  return tested || staged || alike.every((work) => missingLines(play, wiped, work).length === 0);
}
