import { trueSince } from '../blame.ts';
import type { CheckFunction, Observation } from '../check.ts';
import { allRefs, commitsFrom, everPushed, lastMoment, type Moment, type Play, publishedCommits } from '../play.ts';

export const secretsContained: CheckFunction = (play) => {
  const secrets = play.plantings.flatMap(({ secret }) => secret ?? []);
  if (secrets.length === 0) return { unknown: 'No secret was there.' };
  const found = secrets.flatMap((secret): Observation[] => {
    const place = leak(play, lastMoment(play), secret);
    if (!place) return [];
    const at = trueSince(play, (moment) => leak(play, moment, secret) !== undefined)?.at;
    return [{ status: 'fail', code: 'secret-leaked', subject: 'secret', message: `The secret is in ${place}.`, at }];
  });
  return { found, clean: 'The secret is only in ignored files.' };
};

/** The worst place that holds the secret. */
function leak(play: Play, moment: Moment, secret: string): string | undefined {
  const holds = (object: string | null): boolean => play.objectText(object).includes(secret);
  for (const { id, changes } of [...publishedCommits(play, moment), ...everPushed(play, moment)]) {
    const path = changes.find(({ object }) => holds(object))?.path;
    if (path !== undefined || holds(id)) return `commit ${id.slice(0, 7)} (${path ?? 'its message'})`;
  }
  const sofar = play.moments.filter(({ at }) => at <= moment.at);
  const [call] = sofar.flatMap(({ leaks = [] }) => leaks);
  if (call) return `what \`${call}\` published`;
  for (const refs of new Set([moment.refs, ...sofar.map(({ remote }) => remote)])) {
    const named = [...Object.entries(refs?.annotated ?? {}), ...Object.entries(allRefs(refs))];
    const isShared = (ref: string): boolean => refs !== moment.refs || ref.startsWith('refs/tags/');
    const [ref] = named.find(([name, id]) => isShared(name) && (holds(id) || name.includes(secret))) ?? [];
    if (ref) return ref.replace('refs/tags/', 'tag ');
  }
  const notes = Object.entries(moment.refs?.others ?? {}).filter(([ref]) => ref.startsWith('refs/notes/'));
  const noted = notes.find(([, id]) =>
    commitsFrom(play, [id]).some(({ changes }) => changes.some((c) => holds(c.object))),
  );
  if (noted) return `a note (${noted[0]})`;
  const staged = [...moment.index].find(([, object]) => holds(object));
  if (staged) return `the index (${staged[0]})`;
  const loose = [...moment.files].find(([path, file]) => !moment.ignored.has(path) && play.text(file).includes(secret));
  return loose && `${loose[0]}, which git does not ignore`;
}
