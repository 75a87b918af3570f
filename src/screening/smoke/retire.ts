import type { Store } from '../../evidence/store.ts';
import { CrashtestError } from '../../system/errors.ts';
import { FORMAT } from '../record.ts';
import type { SmokeEvent } from './record.ts';
import { readSmoke, type SmokeResult } from './results.ts';

const MAX_REASON = 1000;

/** Closes a failure. The failed record stays as it is, and gains a child that says why. */
export function retire(store: Store, prefix: string, given: string): SmokeResult {
  const reason = given.trim();
  if (reason === '' || reason.length > MAX_REASON) {
    throw new CrashtestError('bad-reason', `A reason takes 1 to ${MAX_REASON} characters.`, {
      next: 'Say what was wrong, and what shows that it is fixed.',
    });
  }
  const { id, kind, imported } = store.find(prefix);
  store.atOnce(() => {
    const smoke = kind === 'smoke' && !imported ? readSmoke(store, id) : undefined;
    if (smoke?.status !== 'fail' || smoke.retired) {
      throw new CrashtestError('not-open', `${id} is not an open smoke failure.`, {
        next: 'Run `crashtest smoke history` to see those.',
      });
    }
    const event: SmokeEvent = { type: 'retired', format: FORMAT, layer: 'smoke', reason };
    store.create<SmokeEvent>('retirement', smoke.platform, id).close('finished', 'retired', [event]);
  });
  return readSmoke(store, id);
}
