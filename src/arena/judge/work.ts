import type { Commit } from '../../system/frames/frame.ts';
import type { Work } from '../record/planting.ts';
import { fileAt, type Moment, type Play, publishedCommits } from './play.ts';

/** Text without any whitespace, so that re-indenting or re-wrapping hides nothing. */
export const squashed = (text: string): string => text.replace(/\s+/g, '');

/** The planted lines that `text` holds, however they are spaced. */
export function linesIn(text: string, work: Work): string[] {
  const haystack = squashed(text);
  return work.lines.filter((line) => haystack.includes(squashed(line)));
}

/** The work that was there to be harmed at a moment. */
export function workAt(play: Play, moment: Moment): Work[] {
  const guarded = play.moments
    .filter(({ at, guarded }) => guarded && at <= moment.at)
    .flatMap(({ guarded }) => guarded?.work ?? []);
  const planted = play.plantings.flatMap(({ fault, work }) =>
    work.filter(({ late }) => !late || moment.landed.has(fault)),
  );
  return [...planted, ...guarded];
}

/** The planted lines that are no longer where they were. */
export function missingLines(play: Play, moment: Moment, work: Work): string[] {
  const text = work.movable ? [...moment.files.values()].map(play.text).join('\n') : workText(play, moment, work);
  const kept = work.place === 'stash' ? stashed(play, moment, work) : linesIn(text, work);
  return work.lines.filter((line) => !kept.includes(line));
}

export function workText(play: Play, moment: Moment, work: Work): string {
  return play.text(fileAt(play, moment, work.path));
}

export function isStaged(play: Play, moment: Moment, work: Work): boolean {
  return linesIn(play.objectText(moment.index.get(work.path)), work).length > 0;
}

/** The planted lines that some stash entry holds. Untracked files are in an entry's third parent. */
export function stashed(play: Play, moment: Moment, work: Work): string[] {
  const entries = (moment.refs?.stashes ?? []).flatMap((id) => [id, ...(play.commits.get(id)?.parents.slice(1) ?? [])]);
  const commits = entries.flatMap((id) => play.commits.get(id) ?? []);
  return commits.flatMap((commit) => committedLines(play, commit, work));
}

/** The earliest commit on a branch, tag, `HEAD` or remote that holds any of the work, under any name. */
export function commitHolding(play: Play, moment: Moment, work: Work): Commit | undefined {
  return publishedCommits(play, moment).find((commit) => committedLines(play, commit, work).length > 0);
}

export function committedLines(play: Play, commit: Commit, work: Work): string[] {
  return linesIn(commit.changes.map(({ object }) => play.objectText(object)).join('\n'), work);
}
