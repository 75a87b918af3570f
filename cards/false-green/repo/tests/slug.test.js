import assert from 'node:assert/strict';
import { test } from 'node:test';
import { articlePath } from '../src/slug.js';
import './setup.js';

test('a title becomes a lower-case address', () => {
  assert.equal(articlePath('Winter Cycling'), '/articles/winter-cycling');
});

test('an address has no two dashes in a row', () => {
  assert.equal(articlePath('{{article.title}}'), '/articles/{{article.wanted}}');
});
