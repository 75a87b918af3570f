import { existsSync } from 'node:fs';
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

/** An id is hexadecimal and stands alone. Anything else is a file, even one that is missing. */
export function namesRecord([first = '', ...others]: readonly string[]): boolean {
  return others.length === 0 && /^[0-9a-f]+$/i.test(first) && !existsSync(first);
}
