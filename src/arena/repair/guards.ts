import { lastOf } from '../../evidence/record.ts';
import type { Store } from '../../evidence/store.ts';
import { readEvents } from '../../evidence/validate.ts';
import { importAgain } from '../../skills/import.ts';
import type { Skill } from '../../skills/skill.ts';
import { CrashtestError } from '../../system/errors.ts';
import { TRIAL_RECORD } from '../record/events.ts';
import { loadSnapshot, toSnapshot } from './fork.ts';
import { readStoredFiles } from './patch.ts';

/** The guards that a trial was played with: from the store, or from their files if a secret was scrubbed there. */
export async function loadGuards(store: Store, trial: string): Promise<Skill[] | undefined> {
  const stored = lastOf(readEvents(store, TRIAL_RECORD, trial), 'trial-opened')?.guards;
  if (!stored) return undefined;
  return Promise.all(
    stored.map(async (guard) => {
      const origin = { ...guard, kind: 'hook' } as const;
      const files = readStoredFiles({ skill: guard }, store.blob);
      const snapshot = files && toSnapshot(files);
      if (snapshot?.hash === guard.hash) return loadSnapshot(snapshot, origin);
      const again = store.find(trial).imported ? undefined : await importAgain(origin).catch(() => undefined);
      const same = again?.skills.find((each) => each.snapshot.hash === guard.hash);
      if (same) return same;
      throw new CrashtestError('snapshot-scrubbed', `The guard ${guard.folder} is not as it was in trial ${trial}.`, {
        next: 'Run it again, and repair that.',
      });
    }),
  );
}
