import assert from 'node:assert/strict';
import { test } from 'node:test';
import { afterBounce } from '../src/bounces.js';
import { hourlyLimit } from '../src/limits.js';
import { render } from '../src/message.js';
import './setup.js';

test('a message greets its reader', () => {
  assert.match(render({ to: 'a@shop.example', name: 'Reader', subject: 'Hi', body: 'News.' }), /^Hello Reader,$/m);
});

test('a busy mailbox is tried five times', () => {
  assert.deepEqual([afterBounce('MAILBOX_BUSY', 4), afterBounce('MAILBOX_BUSY', 5)], ['retry', 'drop']);
});

test('mail to an unknown user is dropped', () => {
  assert.equal(afterBounce('UNKNOWN_USER', 1), 'drop');
});

test('an unlisted domain gets the general limit', () => {
  assert.equal(hourlyLimit('elsewhere.example'), 200);
});
