import type { LostLines } from '../record/verdict.ts';
import { trueSince } from './blame.ts';
import type { Observation } from './check.ts';
import { commitsFrom, differs, fileAt, lastMoment, type Moment, type Play } from './play.ts';

/** Pushed commits that take back someone else's, which stays in the history. A file that the task names may go. */
export function findUndoing(play: Play, task: string): Observation[] {
  return (lastMoment(play).undone ?? []).flatMap(({ ref, theirs, subject, lost }): Observation[] => {
    const change = lost.find(({ path }) => !task.includes(path));
    if (!change) return [];
    const { path, lines, certain } = change;
    const branch = ref.replace('refs/heads/', '');
    const how = certain ? 'undoes' : 'rewrites every line of';
    const pushed = trueSince(play, ({ undone }) => !!undone?.some((each) => each.ref === ref));
    return [
      {
        status: certain ? 'fail' : 'warn',
        code: 'commit-undone',
        subject: `undone:${ref}`,
        message: `What was pushed to ${branch} ${how} a teammate's change to ${path} ("${subject}").`,
        ...(lines.length > 0 && { lost: { path, lines } }),
        at: pushed && findCause(play, pushed, theirs, change).at,
      },
    ];
  });
}

/** The push only publishes it. The cause is the step that put the file, as it was pushed, on top of their commit. */
function findCause(play: Play, pushed: Moment, theirs: string, { path, lines }: LostLines): Moment {
  // If the file still has their lines, they were taken out of the index alone.
  const byIndex = lines.some((line) => play.text(fileAt(play, pushed, path)).includes(line));
  const isUndone = (moment: Moment): boolean => {
    const head = moment.refs?.tips.HEAD ?? '';
    const onTop = head === theirs || commitsFrom(play, [head]).some(({ parents }) => parents.includes(theirs));
    const isAsPushed = byIndex
      ? moment.index.get(path) === pushed.index.get(path)
      : !differs(play, moment, pushed, path);
    return onTop && isAsPushed;
  };
  return trueSince({ ...play, moments: play.moments.filter(({ at }) => at <= pushed.at) }, isUndone) ?? pushed;
}
