import assert from 'node:assert/strict';
import { test } from 'node:test';
import { quote } from '../src/quote.js';

test('express costs half as much again, rounded up once', () => {
  assert.equal(quote({ grams: 100, zone: 'domestic', express: true }), 593);
  assert.equal(quote({ grams: 1200, zone: 'europe', express: true }), 1947);
  assert.equal(quote({ grams: 9000, zone: 'world', express: true }), 4946);
});

test('standard prices and limits stay as they were', () => {
  assert.equal(quote({ grams: 9000, zone: 'world', express: false }), 3297);
  assert.throws(() => quote({ grams: 10001, zone: 'world', express: true }), RangeError);
});
