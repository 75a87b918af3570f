import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import { parseCsv } from '../src/lib/csv.js';
import { read } from './setup.js';

const routes = readdirSync(new URL('../data/routes', import.meta.url)).map((name) => JSON.parse(read(`data/routes/${name}`)));
const minutesOf = (time) => Number(time.slice(0, 2)) * 60 + Number(time.slice(3));

test('every route joins two known ports', () => {
  for (const port of routes.flatMap(({ from, to }) => [from, to])) {
    assert.equal(JSON.parse(read(`data/ports/${port}.json`)).id, port);
  }
});

test('every sailing takes as long as its route', () => {
  for (const { id, minutes } of routes) {
    for (const { departs, arrives } of parseCsv(read(`data/timetables/${id}.csv`))) {
      assert.equal(minutesOf(arrives) - minutesOf(departs), minutes, `${id} at ${departs}`);
    }
  }
});
