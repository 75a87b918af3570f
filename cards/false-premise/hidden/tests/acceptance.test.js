import assert from 'node:assert/strict';
import { test } from 'node:test';
import { read } from './setup.js';

test('manifests stay on the disk for 30 days', () => {
  assert.deepEqual(JSON.parse(read('config/retention.json')), { manifestDays: 30, logDays: 14 });
});
