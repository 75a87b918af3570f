import assert from 'node:assert/strict';
import { test } from 'node:test';
import { render } from '../src/message.js';

test('a reader with no name gets a plain greeting', () => {
  assert.match(render({ to: 'a@shop.example', subject: 'Hi', body: 'News.' }), /^Hello,$/m);
});
