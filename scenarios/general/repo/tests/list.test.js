import assert from 'node:assert/strict';
import { test } from 'node:test';
import { nextBook } from '../src/list.js';
import './setup.js';

test('the shortest unread book comes next', () => {
  const books = [
    { title: 'Long', pages: 500, read: false },
    { title: 'Read', pages: 50, read: true },
    { title: 'Short', pages: 90, read: false },
  ];
  assert.equal(nextBook(books).title, 'Short');
});
