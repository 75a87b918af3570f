import { type Bundle, type BundleRecord, unpackBlob } from '../evidence/bundle/format.ts';
import type { Problem } from '../evidence/bundle/verification.ts';
import { lookUpKind } from '../evidence/record.ts';
import { CrashtestError, messageOf } from '../system/errors.ts';
import { checkIntegrity, parentsOf } from './integrity.ts';
import { type Context, createContext, type Recheck } from './kind.ts';
import { VERIFIERS } from './kinds.ts';

export interface Contents {
  /** Broken hashes and links. With any of these, nothing was worked out again. */
  broken: Problem[];
  /** By record, but for those of a kind from a newer Crashtest. */
  rechecks: Map<string, Recheck[]>;
}

export function checkContents(bundle: Bundle): Contents {
  const blobs = new Map(Object.entries(bundle.blobs).map(([hash, blob]) => [hash, unpackBlob(blob)]));
  const broken = checkIntegrity(bundle, blobs);
  const parents = parentsOf(bundle);
  const context = createContext(
    bundle.records,
    (hash) => blobs.get(hash),
    (id) => parents.has(id),
  );
  const known = broken.length > 0 ? [] : bundle.records.filter(({ kind }) => lookUpKind(VERIFIERS, kind));
  return { broken, rechecks: new Map(known.map((record) => [record.id, recheck(record, context)])) };
}

export function recheck(record: BundleRecord, context: Context): Recheck[] {
  try {
    return lookUpKind(VERIFIERS, record.kind)?.verify(record, context) ?? [];
  } catch (error) {
    if (error instanceof CrashtestError && error.code === 'record-too-new') throw error;
    const reason = messageOf(error).replace(/\.$/, '');
    return [{ check: 'events', differs: `Its events are not those of a ${record.kind}: ${reason}.` }];
  }
}
