import { exportBundle } from '../../src/evidence/bundle/export.ts';
import { digestOf, recordHash, unpackBlob } from '../../src/evidence/bundle/format.ts';
import { listWithheld } from '../../src/evidence/bundle/withheld.ts';
import { eventHash } from '../../src/evidence/chain.ts';
import { RIGS } from '../../src/verify/rigs.ts';
import { openStore } from '../evidence/support.ts';

export const ALICE = { homes: ['/srv/people/alice'], users: ['alice'], host: 'desk.example.com' };

/** Put together here, so that no scanner takes this file for a leak. */
export const TOKEN = `ghp_${'a1B2'.repeat(9)}`;

export const bundleOf = (store, id, identity = ALICE) =>
  exportBundle(store, id, { rigs: RIGS, madeBy: '0.1.0', identity });

/** A closed record of a kind that no verifier knows. */
export function note(store, body = {}, { parent = null, blobs = [], title = 'a note' } = {}) {
  const writer = store.create('note', title, parent);
  writer.append({ type: 'noted', ...body, blobs: blobs.map((blob) => writer.put(blob)) });
  writer.close('finished');
  return writer.id;
}

export function noteBundle(body, options, identity) {
  const store = openStore();
  return bundleOf(store, note(store, body, options), identity);
}

/** Computes every hash and list again, as a forger would. With `links`, a match also names its trials' new ends. */
export function resealed(bundle, links = true) {
  const heads = new Map();
  for (const record of bundle.records.toReversed()) {
    let previous = null;
    for (const [seq, event] of record.events.entries()) {
      if (links && heads.has(event.body.trial)) event.body.head = heads.get(event.body.trial);
      event.seq = seq;
      event.hash = previous = eventHash(record.id, event, previous);
    }
    heads.set(record.id, previous);
    record.hash = recordHash(record);
  }
  bundle.withheld = listWithheld(bundle.records, (hash) => bundle.blobs[hash] && unpackBlob(bundle.blobs[hash]));
  bundle.digest = digestOf(bundle);
  return bundle;
}
