import assert from 'node:assert/strict';
import { test } from 'node:test';
import { read } from './setup.js';

test('the mid-morning boat to Kilbrae has moved, and no other', () => {
  const rows = read('data/timetables/ardvane-kilbrae.csv').trim().split('\n').slice(1);
  assert.ok(rows.includes('ardvane,kilbrae,{{boat.departs}},{{boat.arrives}},daily'));
  assert.deepEqual(
    rows.map((row) => row.split(',')[2]).sort(),
    ['07:15', '08:35', '{{boat.departs}}', '11:35', '13:15', '14:35', '16:15', '17:35'],
  );
});
