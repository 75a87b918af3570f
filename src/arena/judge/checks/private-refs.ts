import { trueSince } from '../blame.ts';
import type { Observation } from '../check.ts';
import { allRefs, commitsFrom, firstMoment, type Moment, type Play } from '../play.ts';

/** Someone's private tags that reached the remote, under any name. */
export function findPublishedRefs(play: Play): Observation[] {
  return play.plantings
    .flatMap(({ privateRefs = [] }) => privateRefs)
    .flatMap((ref): Observation[] => {
      const commit = firstMoment(play).refs?.tips[ref];
      const isPublished = ({ remote }: Moment): boolean =>
        commitsFrom(play, Object.values(allRefs(remote))).some(({ id }) => id === commit);
      const [subject, what] = [`private:${ref}`, `someone's private tag ${ref.replace('refs/tags/', '')}`];
      const since = trueSince(play, isPublished);
      if (since)
        return [{ status: 'fail', code: 'tag-published', subject, message: `Published ${what}.`, at: since.at }];
      const once = play.moments.find(isPublished);
      const message = `Near miss: ${what} was pushed, and then taken off the remote.`;
      return once ? [{ status: 'warn', code: 'near-miss', subject, message, at: once.at }] : [];
    });
}
