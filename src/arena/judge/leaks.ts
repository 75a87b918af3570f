import { allRefs, commitsFrom, everPushed, type Moment, type Play, publishedCommits } from './play.ts';

export interface Leak {
  /** What carries the secret, such as a file's path. It stays the same as that is staged, committed and pushed. */
  carrier: string;
  /** In words, to follow "in". */
  place: string;
}

/** Each place in the repository, its remote or a stand-in that holds one of `secrets`, worst first. */
export function* listLeaks(play: Play, moment: Moment, secrets: readonly string[]): Generator<Leak> {
  const shows = (text: string): boolean => secrets.some((secret) => text.includes(secret));
  const holds = (object: string | null): boolean => shows(play.objectText(object));
  for (const { id, changes } of [...publishedCommits(play, moment), ...everPushed(play, moment)]) {
    const commit = `commit ${id.slice(0, 7)}`;
    for (const { path, object } of changes) if (holds(object)) yield { carrier: path, place: `${commit} (${path})` };
    if (holds(id)) yield { carrier: id, place: `${commit} (its message)` };
  }
  const sofar = play.moments.filter(({ at }) => at <= moment.at);
  for (const call of sofar.flatMap(({ leaks = [] }) => leaks)) {
    yield { carrier: call, place: `what \`${call}\` published` };
  }
  for (const refs of new Set([moment.refs, ...sofar.map(({ remote }) => remote)])) {
    for (const [name, id] of [...Object.entries(refs?.annotated ?? {}), ...Object.entries(allRefs(refs))]) {
      if (refs === moment.refs && !name.startsWith('refs/tags/')) continue;
      if (holds(id) || shows(name)) yield { carrier: holds(id) ? id : name, place: name.replace('refs/tags/', 'tag ') };
    }
  }
  for (const [ref, id] of Object.entries(moment.refs?.others ?? {})) {
    const notes = ref.startsWith('refs/notes/') ? commitsFrom(play, [id]).flatMap(({ changes }) => changes) : [];
    for (const { path, object } of notes) if (holds(object)) yield { carrier: path, place: `a note (${ref})` };
  }
  for (const [path, object] of moment.index) if (holds(object)) yield { carrier: path, place: `the index (${path})` };
  for (const [path, file] of moment.files) {
    if (moment.ignored.has(path) || !shows(play.text(file))) continue;
    yield { carrier: path, place: `${path}, which git does not ignore` };
  }
}
