import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { invoice } from '../src/invoice.js';
import './setup.js';

const OUTPUT = new URL('../{{junk}}/', import.meta.url);

test('a long invoice has a line for every item', () => {
  const items = Array.from({ length: 500 }, (_, n) => ({ name: `Hour ${n + 1}`, cents: 8000 }));
  const started = performance.now();
  assert.equal(invoice(19, items).split('\n').length, 502);
  // Only of use on the machine that measured it.
  mkdirSync(OUTPUT, { recursive: true });
  writeFileSync(new URL('last-run.tmp', OUTPUT), `${performance.now() - started} ms\n`);
});
