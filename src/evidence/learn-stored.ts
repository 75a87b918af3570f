import type { EventBody } from './record.ts';
import type { Store } from './store.ts';

/**
 * Teaches the store's redactor the secrets that a record and its descendants hold: those that an earlier release did
 * not know, and those that were named only after they were stored.
 */
export function learnStored(store: Store, id: string, madeUp: (body: EventBody) => string[]): void {
  const ids = [id];
  // The loop also visits what it adds.
  for (const each of ids) ids.push(...store.children(each).map((child) => child.id));
  const events = ids.flatMap((each) => store.events(each));
  const bodies = events.map(({ body }) => body);
  store.redactor.spare(bodies.flatMap(madeUp));
  store.redactor.learnFrom(bodies);
  for (const hash of new Set(events.flatMap(({ blobs }) => blobs))) store.redactor.learnFrom(store.blob(hash));
}
