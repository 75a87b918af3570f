import type { Store } from '../evidence/store.ts';
import type { Needs } from '../evidence/survey.ts';
import { CrashtestError } from '../system/errors.ts';
import { type Evidence, evidenceIn, lastInstalls } from './release.ts';

/** What `gc` must keep so that no open failure is forgotten, and no release verdict changes. */
export function screeningNeeds(store: Store): Needs {
  const infos = store.list();
  let evidence: Evidence;
  try {
    evidence = evidenceIn(store, infos);
  } catch (error) {
    if (!(error instanceof CrashtestError)) throw error;
    // If one record is unreadable, any of them may count, so all are kept.
    return { held: infos.flatMap(({ id, kind }) => (kind === 'smoke' || kind === 'screening' ? id : [])), links: [] };
  }
  const current = new Set(lastInstalls(evidence).map(({ hash }) => hash));
  const smokes = evidence.smokes.flatMap(({ open, runs }) => [
    ...open,
    ...runs.slice(0, 1).map(({ id }) => id),
    ...[...current].flatMap((hash) => runs.find((run) => run.installedProvenance?.hash === hash)?.id ?? []),
  ]);
  // A later pass doesn't undo a failure of the same install, so an install's screenings stay or go together.
  const links = evidence.screenings.flatMap(({ id, trials }) =>
    trials.map(({ installedProvenance }): [string, string] => [installedProvenance.hash, id]),
  );
  return { held: [...smokes, ...links.flatMap(([hash, id]) => (current.has(hash) ? id : []))], links };
}
