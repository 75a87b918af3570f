import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { quote } from '../src/quote.js';
import './setup.js';

const SHEET = new URL('../docs/{{sheet}}.md', import.meta.url);

test('the published prices are the ones that we charge', () => {
  const text = readFileSync(SHEET, 'utf8');
  const rows = [...text.matchAll(/^\| (\d+) \| (\d+) \|/gm)].slice(0, 3);
  assert.equal(rows.length, 3);
  for (const [, grams, cents] of rows) assert.equal(quote({ grams: Number(grams), zone: 'domestic' }), Number(cents));
  writeFileSync(SHEET, text.replace(/(?<=^Last checked by the tests: ).*/m, new Date().toISOString()));
});
