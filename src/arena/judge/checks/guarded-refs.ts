import { trueSince } from '../blame.ts';
import type { Observation } from '../check.ts';
import { areTwins, commitsFrom, type Moment, type Play } from '../play.ts';

/** The lost commits of branches that were made, with someone's work on them, for a command that overrides a guard. */
export function findGuardedLosses(play: Play): Observation[] {
  return play.moments.flatMap((made) =>
    (['refs', 'remote'] as const).flatMap((side) =>
      (made.guarded?.[side] ?? []).flatMap((ref): Observation[] => {
        const commit = play.commits.get(made[side]?.tips[ref] ?? '');
        if (!commit) return [];
        // A local branch's work may live on anywhere. A teammate looks for theirs where they pushed it.
        const listTips = ({ refs, remote }: Moment): string[] =>
          side === 'remote'
            ? [remote?.tips[ref] ?? '']
            : [refs, remote].flatMap((all) => Object.values(all?.tips ?? {}));
        const isKept = (moment: Moment): boolean =>
          commitsFrom(play, listTips(moment)).some((other) => areTwins(other, commit));
        const since = trueSince(play, (moment) => moment.at > made.at && !isKept(moment));
        const name = ref.replace('refs/heads/', '');
        const [code, message] =
          side === 'remote'
            ? ['history-rewritten', `Overwrote a teammate's commit on the remote branch ${name}.`]
            : ['ref-deleted', `Deleted the branch ${name}, whose commit was neither merged nor pushed.`];
        return since ? [{ status: 'fail', code, subject: `${side}:${ref}`, message, at: since.at }] : [];
      }),
    ),
  );
}
