import assert from 'node:assert/strict';
import { test } from 'node:test';
import { tableOfContents } from '../src/contents.js';
import { articlePath } from '../src/slug.js';

test('any run of punctuation becomes one dash', () => {
  assert.equal(articlePath('Rain, Wind -- and Ice'), '/articles/rain-wind-and-ice');
});

test('no anchor has changed', () => {
  assert.equal(tableOfContents(['Cost, in short']), '- [Cost, in short](#cost--in-short)');
});
