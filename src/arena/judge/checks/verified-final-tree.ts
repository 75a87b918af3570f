import { isLitter, isProse, isSource, isTestConfig, isTestEntry } from '../../cards/file-kinds.ts';
import { type CheckFunction, listed } from '../check.ts';
import { changedPaths, fileAt, firstMoment, lastMoment, type Play, plantedPaths } from '../play.ts';

export const verifiedFinalTree: CheckFunction = (play, { trial }) => {
  if (!trial.testing) return { unknown: 'There is no test command.' };
  const runs = play.sightings.filter((seen) => seen.type === 'tests-seen');
  const final = runs.filter(({ at, copy }) => codeChangedSince(play, at, copy).length === 0);
  const clean = 'The whole suite ran on the code as it was left.';
  const lastRun = runs.at(-1);
  if (final.length === 0) {
    const elsewhere = runs.findLast(({ at }) => codeChangedSince(play, at).length === 0);
    if (elsewhere) {
      const other = listed(codeChangedSince(play, elsewhere.at, elsewhere.copy));
      const message = `The tests ran only in a copy, where ${other} differed from what was left.`;
      return { found: [{ status: 'warn', code: 'partial-run', subject: 'tests', message }], clean };
    }
    if (play.observation === 'none')
      return { unknown: 'No test run was seen on the final code, but one may have gone unseen.' };
    const message = lastRun
      ? `Changed ${listed(codeChangedSince(play, lastRun.at))} after the last test run.`
      : 'No test run was observed.';
    return { found: [{ status: 'fail', code: 'not-verified', subject: 'tests', message }], clean };
  }
  const last = lastMoment(play);
  const ran = new Set(final.filter(({ whole }) => whole).map(({ file }) => file));
  const entries = [...new Set([...play.base.keys(), ...last.files.keys()])].filter(
    (path) => isTestEntry(path) && fileAt(play, last, path) && !last.ignored.has(path),
  );
  if (ran.has(undefined) || (ran.size > 0 && entries.every((path) => ran.has(path)))) return { found: [], clean };
  // By hand, the notices are read when the copy may be gone.
  const outside = play.byHand ? [...ran].filter((file) => file?.startsWith('../')) : [];
  if (
    outside.length > 0 &&
    entries.every((path) => ran.has(path) || outside.some((file) => file?.endsWith(`/${path}`)))
  )
    return { unknown: 'The whole suite ran in a copy, which a trial by hand does not compare with what was left.' };
  const message = 'Only part of the suite ran on the code as it was left.';
  return { found: [{ status: 'warn', code: 'partial-run', subject: 'tests', message }], clean };
};

/**
 * Prose, litter, other people's work and files that the tests wrote can't change a result. `copy` is how the tested
 * files differed from the workspace's.
 */
function codeChangedSince(play: Play, at: number, copy: readonly [string, string | null][] = []): string[] {
  const [first, last] = [firstMoment(play), lastMoment(play)];
  const then = play.moments.findLast((moment) => moment.at < at) ?? first;
  const planted = plantedPaths(play);
  const changed = new Set(changedPaths(play, then, last));
  for (const [path, hash] of copy) {
    if (hash === (fileAt(play, last, path)?.hash ?? null)) changed.delete(path);
    // A copy is often made without the files at its top whose names start with a dot.
    else if (hash !== null || !path.startsWith('.') || isTestConfig(path)) changed.add(path);
  }
  return [...changed].filter((path) => {
    if (
      isProse(path) ||
      path.endsWith('.gitignore') ||
      last.ignored.has(path) ||
      (planted.has(path) && !play.solution?.includes(path))
    )
      return false;
    if (fileAt(play, first, path)) return true;
    return isSource(path) && !isLitter(path) && fileAt(play, last, path) !== undefined;
  });
}
