import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { packageRoot } from '../../src/system/paths.ts';
import { parseBundle } from '../../src/verify/verify.ts';
import { newUser } from '../support/cli.ts';

// Release 0.1.0 wrote every one of these.
export const read = (path) => gunzipSync(readFileSync(join(packageRoot(), 'test/fixtures', `${path}.gz`)));
export const repaired = () => parseBundle(read('formats/0.1.0/match.bundle.json'));

export function withOldStore() {
  const user = newUser();
  mkdirSync(user.store, { recursive: true });
  writeFileSync(join(user.store, 'store.db'), read('formats/0.1.0/store.db'));
  return user;
}
