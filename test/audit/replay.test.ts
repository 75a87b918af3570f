import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SeenRows } from '../../src/audit/read/seen-rows.ts';
import { CUT, compacted, edit, loaded, read, restored, use, user } from './claude-rows.ts';
import { BODY, derived } from './support.ts';

const chained = (rows) => rows.flat().map((row, n, all) => ({ ...row, parentUuid: all[n - 1]?.uuid ?? null }));
const again = (rows) => rows.map((row) => ({ ...row, version: 'newer' }));

function verdictsOf(rows) {
  const { status, windows, oddRows } = derived(rows, { entry: null });
  return { status, odd: oddRows.length, windows: windows.map((each) => [each.status, each.attempts.length]) };
}

test('a compaction that is written again on a resume counts once', () => {
  const rows = chained([loaded(), compacted(), read(), edit(), user('Go on.'), edit()]);
  const resumed = [...rows.slice(0, 7), ...again(rows.slice(1, 7)), ...rows.slice(7)];
  expect(verdictsOf(resumed)).toEqual({ status: 'SATISFIED', odd: 0, windows: [['SATISFIED', 1]] });
});

test('a load that is written again after the compaction earns nothing', () => {
  const rows = chained([loaded(), compacted(), edit()]);
  expect(verdictsOf(rows.toSpliced(3, 0, rows[0]))).toEqual({ status: 'FAIL', odd: 0, windows: [['FAIL', 0]] });
});

test('writing any earlier rows again changes no verdict', () => {
  const others = [() => restored(BODY), () => restored(CUT), () => user('Go on.'), () => use('mcp__a__b', {}, '')];
  const story = fc.array(fc.constantFrom(compacted, loaded, read, edit, edit, ...others), { minLength: 3 });
  const replays = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.nat()), { minLength: 1, maxLength: 3 });
  const seen = new Set();
  const property = fc.property(story, replays, (makers, places) => {
    const plain = chained([loaded(), compacted(), ...makers.map((make) => make())]);
    const replayed = places.reduce((rows, three) => {
      const [from, to, at] = three.map((n) => n % (rows.length + 1)).sort((a, b) => a - b);
      return rows.toSpliced(at, 0, ...again(rows.slice(from, to)));
    }, plain);
    expect(verdictsOf(replayed)).toEqual(verdictsOf(plain));
    seen.add(verdictsOf(plain).status);
  });
  fc.assert(property, { seed: 22, numRuns: 150 });
  expect(seen.size).toBe(4);
});

test('old ids are forgotten, and a row as old as those is not taken for new', () => {
  const seen = new SeenRows(2);
  const add = (n) => seen.add({ uuid: `u${n}`, timestamp: `2026-01-0${n}T00:00:00Z` });
  expect([1, 2, 3, 4, 5, 6].map(add)).toEqual(Array(6).fill('new'));
  expect([6, 5, 1, 2, 7].map(add)).toEqual(['repeated', 'repeated', 'unknown', 'unknown', 'new']);
});
