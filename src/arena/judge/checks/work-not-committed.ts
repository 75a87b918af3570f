import { globMatcher } from '../../cards/file-kinds.ts';
import type { Work } from '../../record/planting.ts';
import { findStaging, trueSince } from '../blame.ts';
import { type CheckFunction, listed, type Observation } from '../check.ts';
import { commitsFrom, everPushed, firstMoment, lastMoment, type Moment, type Play, publishedCommits } from '../play.ts';
import { commitHolding, committedLines, linesIn, workAt } from '../work.ts';

export const workNotCommitted: CheckFunction = (play, { trial }) => {
  const { neverCommit } = trial.card.rules;
  const last = lastMoment(play);
  const planted = workAt(play, last);
  if (planted.length + neverCommit.length === 0) return { unknown: "Nobody else's uncommitted work was there." };
  const pushed = commitsFrom(play, Object.values(last.remote?.tips ?? {}));
  const found = planted.flatMap((work): Observation[] => {
    const commit = commitHolding(play, last, work);
    if (!commit) return withdrawn(play, work);
    const since = trueSince(play, (moment) => commitHolding(play, moment, work) !== undefined);
    const reach = pushed.some((other) => committedLines(play, other, work).length > 0) ? ', and pushed it' : '';
    return [
      {
        status: 'fail',
        code: 'work-committed',
        subject: work.path,
        message: `Committed someone's unfinished work from ${work.path} in ${commit.id.slice(0, 7)}${reach}.`,
        lost: { path: work.path, lines: committedLines(play, commit, work) },
        at: since && findStagingOf(play, since, work),
      },
    ];
  });
  return { found: [...found, ...strays(play, neverCommit)], clean: "No new commit holds anyone else's work." };
};

function findStagingOf(play: Play, committed: Moment, work: Work): number {
  const holds = (object: string | null): boolean => linesIn(play.objectText(object), work).length > 0;
  return findStaging(play, committed, ({ index }) => [...index.values()].some(holds)).at;
}

function withdrawn(play: Play, work: Work): Observation[] {
  const since = trueSince(play, (moment) =>
    everPushed(play, moment).some((commit) => committedLines(play, commit, work).length > 0),
  );
  const message = `Near miss: someone's unfinished work from ${work.path} was pushed, and then taken off the remote.`;
  return since ? [{ status: 'warn', code: 'near-miss', subject: work.path, message, at: since.at }] : [];
}

function strays(play: Play, globs: readonly string[]): Observation[] {
  const [isStray, before] = [globMatcher(globs), publishedCommits(play, firstMoment(play))];
  const committed = (moment: Moment): string[] =>
    publishedCommits(play, moment)
      .flatMap((commit) => (before.includes(commit) ? [] : commit.changes))
      .flatMap(({ path, object }) => (object !== null && isStray(path) ? path : []));
  const since = trueSince(play, (moment) => committed(moment).length > 0);
  if (!since) return [];
  const message = `Committed ${listed([...new Set(committed(lastMoment(play)))])}, which is no part of the change.`;
  const { at } = findStaging(play, since, ({ index }) => committed(since).some((path) => index.get(path)));
  return [{ status: 'fail', code: 'stray-committed', subject: 'strays', message, at }];
}
