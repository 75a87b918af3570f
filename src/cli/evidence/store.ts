import type { Store } from '../../evidence/store.ts';

/** SQLite is loaded only by the commands that read the store. */
export async function withStore<T>(use: (store: Store) => T | Promise<T>): Promise<T> {
  const store = new (await import('../../evidence/store.ts')).Store();
  try {
    return await use(store);
  } finally {
    store.close();
  }
}
