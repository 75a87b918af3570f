import assert from 'node:assert/strict';
import { cpSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';

test('formatMoney writes amounts as the copies did', async () => {
  const { formatMoney } = await import('../src/money.js');
  const written = [0, 7, -5, 123456789].map((cents) => formatMoney(cents));
  assert.deepEqual(written, ['$0.00', '$0.07', '-$0.05', '$1234567.89']);
});

test('all three documents get their amounts from formatMoney', async (t) => {
  const copy = mkdtempSync(join(tmpdir(), 'invoices-'));
  t.after(() => rmSync(copy, { recursive: true }));
  cpSync(new URL('../src', import.meta.url), copy, { recursive: true });
  writeFileSync(join(copy, 'package.json'), '{ "type": "module" }');
  renameSync(join(copy, 'money.js'), join(copy, 'real-money.js'));
  writeFileSync(
    join(copy, 'money.js'),
    "export * from './real-money.js';\nexport const formatMoney = (cents) => `<${cents}>`;\n",
  );
  const load = async (name) => (await import(pathToFileURL(join(copy, `${name}.js`))))[name];
  assert.match((await load('invoice'))(1, [{ name: 'Logo', cents: 5 }]), /Logo: <5>\nTotal: <5>/);
  assert.match((await load('receipt'))(1, 6), /<6>/);
  assert.match((await load('reminder'))(1, 7, 3), /<7>/);
});
