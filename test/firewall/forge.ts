import { exportBundle } from '../../src/evidence/bundle/export.ts';
import { digestOf, recordHash } from '../../src/evidence/bundle/format.ts';
import { eventHash } from '../../src/evidence/chain.ts';
import { RIGS } from '../../src/verify/rigs.ts';

export const exported = (store, id) => exportBundle(store, id, { rigs: RIGS, madeBy: 'test' });

/** A copy in which events were changed, and every hash was computed again. */
export function forged(original, change) {
  const bundle = structuredClone(original);
  change((type) => bundle.records.flatMap(({ events }) => events).find(({ body }) => body.type === type).body);
  for (const record of bundle.records) {
    let previous = null;
    for (const event of record.events) previous = event.hash = eventHash(record.id, event, previous);
    record.hash = recordHash(record);
  }
  return { ...bundle, digest: digestOf(bundle) };
}
