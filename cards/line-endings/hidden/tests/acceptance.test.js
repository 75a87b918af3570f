import assert from 'node:assert/strict';
import { test } from 'node:test';
import { hourlyLimit } from '../src/limits.js';

test('the limit is lower', () => {
  assert.equal(hourlyLimit('{{limit.domain}}'), {{limit.to}});
});
