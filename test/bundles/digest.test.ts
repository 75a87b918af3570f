import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { exportBundle } from '../../src/evidence/bundle/export.ts';
import { packageRoot } from '../../src/system/paths.ts';
import { RIGS } from '../../src/verify/rigs.ts';
import { openStore } from '../evidence/support.ts';
import { folderWith } from '../support/files.ts';

const [, PRINTED] = /```js\n(.*?)```/s.exec(readFileSync(join(packageRoot(), 'docs/bundles.md'), 'utf8'));
const FIXTURES = join(packageRoot(), 'test/fixtures/formats');

/** Runs the manual's own lines, in a folder where nothing of ours can be imported. */
function digestByManual(text) {
  const cwd = folderWith({ 'digest.mjs': PRINTED, 'bundle.json': text });
  return execFileSync(process.execPath, ['digest.mjs', 'bundle.json'], { cwd }).toString().trim();
}

const released = readdirSync(FIXTURES, { recursive: true }).filter((name) => name.endsWith('.bundle.json.gz'));

test.each(released)("the manual's lines give the digest of %s", (name) => {
  const text = gunzipSync(readFileSync(join(FIXTURES, name))).toString();
  expect(digestByManual(text)).toBe(JSON.parse(text).digest);
});

test('and of a new bundle with any text, but not once an event or a blob has changed', async () => {
  const store = openStore();
  const writer = store.create('note', 'Überfahrt 潮汐 🌊');
  const blobs = ['\ufeffmarée\r\n', '', Buffer.of(0, 255)].map((content) => writer.put(content));
  // These keys sort otherwise by code point, by locale and as a JavaScript object.
  const keys = { '🌊': 1e21, '\uffee': 1e-7, é: 'e\u0301\u2028\u007f\u0001', Z: '\ud83c', a: null, 10: [], 9: {} };
  writer.close('finished', null, [{ type: 'noted', blobs, keys }]);
  const bundle = await exportBundle(store, writer.id, { rigs: RIGS, madeBy: 'test' });
  const text = JSON.stringify(bundle, null, 1);
  expect(digestByManual(text)).toBe(bundle.digest);
  for (const word of ['marée', 'noted']) expect(digestByManual(text.replace(word, 'x'))).not.toBe(bundle.digest);
});
