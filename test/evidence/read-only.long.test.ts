import { chmodSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { folderWith } from '../support/files.ts';
import { expectReadable, RELEASED, withLog } from './read-only.ts';
import { tamper } from './support.ts';

function inFirstFormat() {
  const home = folderWith({ 'store.db': RELEASED });
  tamper(home, 'CREATE TABLE old AS SELECT record, seq, at, body, blobs, hash FROM events; DROP TABLE events');
  tamper(home, 'ALTER TABLE old RENAME TO events; PRAGMA user_version = 1');
  return home;
}

test.each([
  ['that needs migrating', inFirstFormat, 25],
  ['with a log', withLog, 26],
])('a store %s is read whole without write permission', (_, make, count) => {
  const home = make();
  for (const name of readdirSync(home)) chmodSync(join(home, name), 0o444);
  // Without its capabilities, root too is held to the modes.
  expectReadable(home, ['--cap-drop', 'ALL'], count, 'no permission to write');
});
