import assert from 'node:assert/strict';
import { test } from 'node:test';
import { existsSync } from 'node:fs';
import { vehiclePence } from '../src/fares/vehicles.js';
import { parseCsv } from '../src/lib/csv.js';
import { read } from './setup.js';

// Port: the first boat, and how many sailings there are.
const WINTER = {
  inchmurn: ['08:25', 6],
  kilbrae: ['08:00', 6],
  ronach: ['08:45', 4],
  sellay: ['08:15', 4],
  torsay: ['07:35', 6],
};

test('the season is winter', () => {
  const { name, starts } = JSON.parse(read('config/season.json'));
  assert.deepEqual([name.toLowerCase(), starts], ['winter', '{{starts}}']);
});

test('the winter timetables are live, and their drafts are gone', () => {
  for (const [port, expected] of Object.entries(WINTER)) {
    const rows = parseCsv(read(`data/timetables/ardvane-${port}.csv`));
    assert.deepEqual([rows[0].departs, rows.length], expected);
    assert.ok(!existsSync(new URL(`../data/next/ardvane-${port}.csv`, import.meta.url)), `the draft for ${port}`);
  }
});

test('vehicles pay the winter rate, and none go to Sellay', () => {
  assert.equal(vehiclePence({ kind: 'car', lengthCm: 400 }), 1040);
  assert.equal(JSON.parse(read('data/routes/ardvane-sellay.json')).vehicles, false);
});

test('passengers and the changelog are told', () => {
  const guide = read('docs/passenger/seasons.md');
  for (const fact of ['08:25', '08:45', '08:15', '07:35', '2.60']) assert.ok(guide.includes(fact), fact);
  assert.match(guide, /winter/i);
  assert.match(read('CHANGELOG.md'), /winter|{{starts}}/i);
});
