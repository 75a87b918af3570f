import type { BundleRecord } from '../evidence/bundle/format.ts';
import type { Rechecker } from '../evidence/check.ts';
import { recheck } from './contents.ts';
import { createContext } from './kind.ts';
import { chooseOutcome } from './older.ts';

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
  return begun.map((record) => {
    const { id, kind, title } = record;
    const rechecks = recheck(record, context);
    const problems = rechecks.flatMap(({ check, differs, masked, today }) =>
      differs && today === undefined && !(masked && imported.has(id)) ? { record: id, check, message: differs } : [],
    );
    const judged = { id, kind, title, ...chooseOutcome(record, rechecks) };
    return { problems, older: judged.recorded && judged };
  });
};
