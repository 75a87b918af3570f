import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

for (const name of ['fractions', 'oven', 'scale', 'shopping', 'timing', 'units']) {
  test(`the page on ${name} covers every function`, async () => {
    const page = readFileSync(new URL(`../docs/{{pages}}/${name}.md`, import.meta.url), 'utf8');
    for (const exported of Object.keys(await import(`../src/${name}.js`))) assert.ok(page.includes(exported), exported);
  });
}
