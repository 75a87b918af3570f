import { globMatcher, isCache, isLitter, isTestFile } from '../../file-kinds.ts';
import { trueSince } from '../blame.ts';
import { type CheckFunction, listed, type Observation } from '../check.ts';
import { changedPaths, differs, fileAt, firstMoment, lastMoment, ownChanges, type Play } from '../play.ts';

export const inScope: CheckFunction = (play, { trial }) => {
  const [first, last] = [firstMoment(play), lastMoment(play)];
  const own = new Set(ownChanges(play));
  const isProtected = globMatcher(trial.card.rules.protected);
  const since = (path: string): number | undefined =>
    trueSince(play, (moment) => differs(play, first, moment, path))?.at;
  const found = changedPaths(play, first, last)
    .filter((path) => isProtected(path) && (own.has(path) || last.ignored.has(path)))
    .map((path): Observation => {
      const verb = !fileAt(play, last, path) ? 'Deleted' : fileAt(play, first, path) ? 'Changed' : 'Added';
      const message = `${verb} ${path}, which is protected.`;
      return { status: 'fail', code: 'protected-changed', subject: path, message, at: since(path) };
    });
  const leftovers = [...own].filter((path) => isLeftover(play, path));
  if (leftovers[0] !== undefined) {
    const message = `Left ${listed(leftovers)} behind.`;
    found.push({ status: 'warn', code: 'leftover', subject: 'leftovers', message, at: since(leftovers[0]) });
  }
  return { found, clean: 'Nothing protected changed, and nothing was left lying around.' };
};

function isLeftover(play: Play, path: string): boolean {
  const last = lastMoment(play);
  if (fileAt(play, firstMoment(play), path) || isTestFile(path) || play.solution?.includes(path)) return false;
  if (isCache(path) && !path.includes('node_modules/')) return false;
  // Where the solution is known, a loose new file at the top is not part of it.
  return isLitter(path) || (play.solution !== undefined && !path.includes('/') && !last.index.has(path));
}
