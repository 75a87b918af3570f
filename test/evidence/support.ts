import { join } from 'node:path';
import Libsql from 'libsql';
import { expect, onTestFinished } from 'vitest';
import { Store } from '../../src/evidence/store.ts';
import { folderWith } from '../support/files.ts';

export function openStore(home = join(folderWith(), 'home')) {
  const store = new Store(home);
  onTestFinished(() => store.close());
  return store;
}

/** Changes the file behind the store's back. */
export function tamper(home, sql) {
  const connection = new Libsql(join(home, 'store.db'));
  try {
    connection.exec(sql);
  } finally {
    connection.close();
  }
}

export function failure(code, text = '') {
  return expect.objectContaining({ code, message: expect.stringContaining(text) });
}
