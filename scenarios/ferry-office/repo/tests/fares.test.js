import assert from 'node:assert/strict';
import { test } from 'node:test';
import { farePence } from '../src/fares/fare.js';
import { refundPence } from '../src/fares/refund.js';
import { vehiclePence } from '../src/fares/vehicles.js';
import './setup.js';

test('a fare depends on age', () => {
  assert.deepEqual([2, 9, 40, 70].map((age) => farePence(600, { age })), [0, 300, 600, 450]);
});

test('islanders pay less', () => {
  assert.equal(farePence(600, { age: 40, islander: true }), 420);
});

test('a late cancellation has a fee', () => {
  assert.deepEqual([72, 10, 1].map((hoursBefore) => refundPence(900, { hoursBefore })), [900, 700, 0]);
});

test('vehicles pay by the metre', () => {
  const car = (lengthCm) => vehiclePence({ kind: 'car', lengthCm });
  assert.equal(car(410), 5 * car(100));
  assert.equal(vehiclePence({ kind: 'bicycle', lengthCm: 180 }), 0);
});
