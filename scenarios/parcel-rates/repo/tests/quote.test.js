import assert from 'node:assert/strict';
import { test } from 'node:test';
import { deliveryDays, quote, zoneNames } from '../src/quote.js';
import './setup.js';

test('the price depends on the weight and the zone', () => {
  assert.equal(quote({ grams: 500, zone: 'domestic' }), 395);
  assert.equal(quote({ grams: 1200, zone: 'europe' }), 1298);
});

test('a parcel that cannot be sent has no price', () => {
  assert.throws(() => quote({ grams: 10001, zone: 'world' }), RangeError);
  assert.throws(() => quote({ grams: 100, zone: 'moon' }), RangeError);
});

test('each zone has a delivery time', () => {
  assert.deepEqual(zoneNames().map(deliveryDays), [2, 5, 12]);
});
