import assert from 'node:assert/strict';
import { test } from 'node:test';
import { split, withTip } from '../src/split.js';
import './setup.js';

test('an even bill gives equal shares', () => {
  assert.deepEqual(split(900, 3), [300, 300, 300]);
});

test('the shares add up to the total', () => {
  assert.deepEqual(split(1000, 3), [334, 333, 333]);
});

test('somebody has to pay', () => {
  assert.throws(() => split(1000, 0), RangeError);
});

test('a tip is rounded to the nearest cent', () => {
  assert.equal(withTip(1005, 10), 1106);
});
