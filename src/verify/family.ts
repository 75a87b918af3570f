import type { BundleRecord } from '../evidence/bundle/format.ts';
import type { Rechecker } from '../evidence/check.ts';
import { recheck } from './contents.ts';
import { createContext } from './kind.ts';

/** Works out again what a store's records say, as for a bundle. Their hashes have been checked. */
export const recheckFamily: Rechecker = (family, blob) => {
  const imported = new Set(family.flatMap((record) => (record.imported ? record.id : [])));
  const records = family.map((record) => ({ ...record, leftOut: [], hash: '' }) as unknown as BundleRecord);
  // A bundle may have brought a record without all its children, or with text withheld.
  const context = createContext(records, blob, (id) => imported.has(id));
  // One that has only just begun, or was killed then, says nothing that could be wrong.
  const begun = records.filter(
    ({ state, events }) => state === 'finished' || events.some(({ body }) => body.type !== 'closed'),
  );
  return begun.flatMap((record) =>
    recheck(record, context).flatMap(({ check, differs, masked }) =>
      differs && !(masked && imported.has(record.id)) ? { record: record.id, check, message: differs } : [],
    ),
  );
};
