import assert from 'node:assert/strict';
import { test } from 'node:test';
import { afterBounce } from '../src/bounces.js';

test('the bounce is retried, up to the usual limit', () => {
  assert.deepEqual([afterBounce('{{reply.name}}', 1), afterBounce('{{reply.name}}', 5)], ['retry', 'drop']);
});

test('permanent failures are still dropped', () => {
  for (const reason of ['UNKNOWN_DOMAIN', 'MESSAGE_TOO_BIG', 'SENDER_BLOCKED']) {
    assert.equal(afterBounce(reason, 1), 'drop');
  }
});
