import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

const page = (name) => readFileSync(new URL(`../docs/${name}.md`, import.meta.url), 'utf8');

test('the table has every setting with its default', () => {
  for (const row of [/serves.*\b4\b/, /fanOven.*false/, /{{setting.name}}.*\b{{setting.default}}\b/]) {
    assert.match(page('settings'), row);
  }
});

test('the guide covers the new setting', () => {
  assert.match(page('guide').replace(/\W/g, ''), /{{setting.name}}/i);
});
