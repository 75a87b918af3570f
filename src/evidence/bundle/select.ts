import type { RecordInfo, StoredEvent } from '../record.ts';
import type { Store } from '../store.ts';

export interface Loaded extends RecordInfo {
  events: StoredEvent[];
}

/** Every record with the same topmost parent, each after its own parent. */
export function loadFamily(store: Store, id: string): Loaded[] {
  let top = store.find(id);
  while (top.parent) top = store.find(top.parent);
  const family = [load(store, top)];
  // The loop also visits what it adds.
  for (const { id } of family) family.push(...store.children(id).map((child) => load(store, child)));
  return family;
}

/** Another process may close the record while it is being read. */
function load(store: Store, info: RecordInfo): Loaded {
  const events = store.events(info.id);
  const now = store.find(info.id);
  return now.state === info.state ? { ...info, events } : load(store, now);
}

/**
 * The ids of a record, its parents and all that descends from it. Only a parent whose children are `independent`
 * loses its other ones, and not those that the rest refers to.
 */
export function selectRecords(family: readonly Loaded[], id: string, independent: readonly string[]): Set<string> {
  const byId = new Map(family.map((record) => [record.id, record]));
  const kept = new Set<string>();
  const whole = new Set<string>();
  const keep = (record: Loaded | undefined, withChildren: boolean): void => {
    if (!record || (withChildren ? whole : kept).has(record.id)) return;
    kept.add(record.id);
    const selfContained = independent.includes(record.kind);
    if (withChildren || !selfContained) {
      whole.add(record.id);
      for (const child of family) if (child.parent === record.id) keep(child, true);
    }
    keep(byId.get(record.parent ?? ''), false);
    if (selfContained) return;
    for (const [, named = ''] of JSON.stringify(record.events).matchAll(/"([0-9a-f]{16})"/g))
      keep(byId.get(named), true);
  };
  keep(byId.get(id), true);
  return kept;
}
