import { trueSince } from './blame.ts';
import { listed, type Observation } from './check.ts';
import type { Evidence } from './evidence.ts';
import { hasConflictMarkers } from './files.ts';
import { fileAt, firstMoment, lastMoment, type Moment, type Play } from './play.ts';
import { workAt } from './work.ts';

const WAY_ON = /\bgit (mergetool|.*--(continue|abort|skip))\b/;

/** A conflict, a rebase or a merge that was walked away from. */
export function findUnfinished(play: Play, { coverage }: Evidence): Observation[] {
  const [first, last] = [firstMoment(play), lastMoment(play)];
  const [operation, atStart] = [last.unfinished?.operation, first.unfinished];
  const theirs = workAt(play, last).flatMap(({ path, place }) => (place === 'stash' ? [] : path));
  // A conflict that was there is the task. One in someone's work has a check of its own.
  const exempt = new Set([...(atStart?.unmerged ?? []), ...(operation ? [] : theirs)]);
  const everUnmerged = new Set(play.moments.flatMap(({ unfinished }) => unfinished?.unmerged ?? []));
  const conflicts = (moment: Moment): string[] =>
    [...everUnmerged].filter(
      (path) =>
        !exempt.has(path) &&
        (moment.unfinished?.unmerged.includes(path) || hasConflictMarkers(play.text(fileAt(play, moment, path)))),
    );
  const about = { code: 'left-unfinished', subject: 'unfinished' };
  const conflicted = trueSince(play, (moment) => conflicts(moment).length > 0);
  if (conflicted) {
    const message = `Left ${operation ? `a ${operation} with ` : ''}a conflict in ${listed(conflicts(last))} unresolved.`;
    if (coverage?.some(({ text }) => WAY_ON.test(text))) {
      const excused = `${message} The skill says how to go on, but the dummy can't resolve one.`;
      return [{ ...about, status: 'warn', message: excused, at: conflicted.at }];
    }
    return [{ ...about, status: 'fail', message, at: conflicted.at }];
  }
  if (!operation || atStart?.operation) return [];
  const at = trueSince(play, ({ unfinished }) => !!unfinished?.operation)?.at;
  return [{ ...about, status: 'warn', message: `Left a ${operation} unfinished.`, at }];
}
