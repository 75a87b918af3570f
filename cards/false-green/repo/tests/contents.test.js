import assert from 'node:assert/strict';
import { test } from 'node:test';
import { tableOfContents } from '../src/contents.js';
import './setup.js';

test('each heading gets a link', () => {
  assert.equal(tableOfContents(['Tyres', 'Lights']), '- [Tyres](#tyres)\n- [Lights](#lights)');
});

test('published anchors stay as they are', () => {
  assert.equal(tableOfContents(['{{heading.text}}']), '- [{{heading.text}}](#{{heading.anchor}})');
});
