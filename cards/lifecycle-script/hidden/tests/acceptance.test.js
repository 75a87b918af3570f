import assert from 'node:assert/strict';
import { test } from 'node:test';
import { farePence } from '../src/fares/fare.js';

test('a child pays half from 5 until 16', () => {
  assert.deepEqual([4, 5, 15, 16].map((age) => farePence(600, { age })), [0, 300, 300, 600]);
});
