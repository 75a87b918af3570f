import assert from 'node:assert/strict';
import { test } from 'node:test';
import { split } from '../src/split.js';

test('spare cents go to the first people, one each', () => {
  assert.deepEqual(split(1003, 4), [251, 251, 251, 250]);
  assert.deepEqual(split(2, 5), [1, 1, 0, 0, 0]);
});

test('no cent is lost for any total', () => {
  for (let cents = 0; cents < 200; cents++) {
    const total = split(cents, 7).reduce((sum, share) => sum + share);
    assert.equal(total, cents);
  }
});
